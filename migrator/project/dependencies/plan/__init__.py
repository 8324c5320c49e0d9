"""Decides what changes in one dependency file, and what is left for a person."""

from migrator.project.dependencies.model import DependencyPlan, Document
from migrator.project.dependencies.plan.additions import add_needs
from migrator.project.dependencies.plan.draft import Company, Draft
from migrator.project.dependencies.plan.mentions import report_mentions
from migrator.project.dependencies.plan.neighbours import settle_neighbours
from migrator.project.dependencies.plan.pins import renew_pins
from migrator.project.dependencies.plan.python_bound import renew_python


def plan_file(document: Document, company: Company) -> DependencyPlan:
    draft = Draft(document, company)
    report_mentions(draft)
    if not company.stays_on_1:
        renew_pins(draft)
        add_needs(draft)
    if company.gets_release:
        settle_neighbours(draft)
        renew_python(draft)
    return draft.plan
