from apps.evaluation import demo, running
from apps.jobs.running import Handler

HANDLERS = {
    "evaluation.run": Handler(running.evaluate, running.give_up),
    "evaluation.demo": Handler(demo.add_demo_set),
}
