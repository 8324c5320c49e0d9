"""With the arguments `FILE ARGUMENTS...` this is `migrator ARGUMENTS...`, timed.

FILE gets the seconds of this process, and those of the processes that it started.
"""

import os
import sys
from pathlib import Path

from migrator.cli import main

record = Path(sys.argv.pop(1))
try:
    main()
finally:
    own_user, own_system, user, system, _ = os.times()
    record.write_text(f"{own_user + own_system} {user + system}")
