from tests.support.routes import Route

ROUTES = [Route("set_language", public=True), Route("api-schema", public=True)]
