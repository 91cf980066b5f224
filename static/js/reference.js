// The API reference. `validatorUrl` would send the schema's address to another host.
const place = document.getElementById("reference");
SwaggerUIBundle({ domNode: place, url: place.dataset.schema, deepLinking: true, filter: true, validatorUrl: null });
