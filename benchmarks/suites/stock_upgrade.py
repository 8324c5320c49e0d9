"""`tf_upgrade_v2` on the tree in `sys.argv[1]`, in place and a file at a time.

The tool gives up a whole tree when one file crashes it. Here only that file stays as it was.
"""

import sys
from pathlib import Path

from tensorflow.tools.compatibility.ast_edits import ASTCodeUpgrader
from tensorflow.tools.compatibility.tf_upgrade_v2 import TFAPIChangeSpec

upgrader = ASTCodeUpgrader(TFAPIChangeSpec(upgrade_compat_v1_import=True))  # Its default.
for path in sorted(Path(sys.argv[1]).rglob("*.py")):
    try:
        upgrader.process_file(str(path), str(path))
    except Exception as error:
        print(f"{path}: {error!r}", file=sys.stderr)
