"""The OpenAPI document, made from the routes, the messages and the games themselves."""
