from apps.documents.models import Picture, Version
from apps.tenants.roles import Audience
from tests.support.routes import SECRET, Route

ROUTES = [
    Route("library", students=("get",)),
    Route("upload"),
    Route("document"),
    Route("document-row"),
    Route("document-file"),
    Route("document-move"),
    Route("document-delete"),
    Route("passage"),
    Route("document-details"),
    Route("document-edition"),
    Route("document-records"),
    Route("version-changes"),
    Route("version-clear"),
    Route("version-date"),
    Route("version-withdraw"),
    Route("version-separate"),
    Route("api-version-separation"),
    Route("picture"),
    Route("api-document-events"),
    Route("api-versions"),
    Route("api-records"),
    Route("api-version"),
    Route("api-version-changes"),
    Route("api-picture"),
    Route("collection-new"),
    Route("collection", data={"name": "공개", "audience": "public"}),
    Route("collection-delete"),
    Route("api-documents", students=("get",)),
    Route("api-document"),
    Route("api-document-chunks"),
    Route("api-document-file"),
    Route("api-collections", students=("get",)),
    Route("api-collection", data={"name": "공개", "audience": "public"}),
]


def plant(school):
    collection = school.collection(Audience.STAFF, name=SECRET)
    text = f"제1조(정답지) 정답지는 {SECRET} 금고에 보관한다."
    document = school.upload(text, f"{SECRET}.md", collection=collection.id)
    chunk_id = school.chunks(document)[0]["id"]
    with school.scope():
        version = Version.objects.get(document=document["id"])
        Picture.objects.create(chunk_id=chunk_id, image=SECRET.encode())
    return {
        "version_id": version.id,
        "collection_id": collection.id,
        "document_id": document["id"],
        "chunk_id": chunk_id,
    }
