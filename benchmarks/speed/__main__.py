"""Speed and memory beside a baseline from the same run. Give it an idle machine.

./run exec python -m benchmarks.speed [answers] [load] [scale] [baseline]
"""

import sys

from benchmarks.instance import running_instance

with running_instance() as instance:
    from benchmarks.speed.measures import PARTS, measure

    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"Unknown: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    measure(instance, sys.argv[1:] or PARTS)
