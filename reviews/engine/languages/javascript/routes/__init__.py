from reviews.engine.languages.javascript.routes import (
    express,
    nestjs,
    nextjs,
    nuxt,
    react_router,
    remix,
    sveltekit,
    tanstack,
)

FINDERS = [each.find for each in (nextjs, nuxt, remix, sveltekit, react_router, tanstack, express, nestjs)]
