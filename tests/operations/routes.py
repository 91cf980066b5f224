from tests.support.routes import Route

ROUTES = [Route("readyz", public=True)]
