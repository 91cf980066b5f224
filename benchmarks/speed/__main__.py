"""Speed and memory beside a baseline from the same run. Give it an idle machine.

./run exec python -m benchmarks.speed [--every N] [answers] [load] [scale] [baseline]
"""

import argparse

from benchmarks.instance import running_instance

PARTS = ("answers", "load", "scale", "baseline")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"unknown parts: {', '.join(unknown)}")
with running_instance() as instance:
    from benchmarks.speed.measures import measure

    measure(instance, options.parts or PARTS, options.every)
