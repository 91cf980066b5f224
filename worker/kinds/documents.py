from apps.documents import editions, enrichment, reading, rereading
from apps.jobs.running import Handler

HANDLERS = {
    "documents.read": Handler(reading.read_version, reading.give_up),
    "documents.find_outdated": Handler(rereading.look_for_outdated, every=rereading.LOOK_EVERY),
    "documents.read_again": Handler(rereading.read_again, rereading.give_up),
    "documents.take_effect": Handler(editions.take_effect_now),
    "documents.enrich": Handler(enrichment.enrich_version),
    "documents.enrich_waiting": Handler(enrichment.enrich_waiting),
}
