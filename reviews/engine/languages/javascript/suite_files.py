from reviews.engine.languages.language import SuiteFile

SUITE_FILES = (
    SuiteFile(
        r"(?:setup[Tt]ests?|(?:jest|vitest|tests?)[.-]setup)\.\w+",
        "unit",
        is_loaded=True,
        is_for_project=True,
    ),
    SuiteFile(r"(?:jest|vitest|karma)[^/]*\.conf(?:ig)?\.\w+", "unit", is_loaded=True),
    SuiteFile(r"\.mocharc\.\w+", "unit", is_loaded=True, is_for_project=True),
    SuiteFile(r"[tj]sconfig[^/]*\.json|babel\.config\.\w+", is_loaded=True),
    SuiteFile(r"\.babelrc", is_loaded=True, is_for_project=True),
    SuiteFile(r"(?:playwright|cypress)[^/]*\.config\.\w+", "browser", is_loaded=True),
    SuiteFile(r"[^/]+\.setup\.[jt]s", "browser", is_loaded=True, is_for_project=True),
    SuiteFile(
        r"cypress/support/(?:.*/)?(?:e2e|index|component)\.[jt]sx?",
        "browser",
        is_loaded=True,
        is_for_project=True,
    ),
    SuiteFile(r"package(?:-lock)?\.json|npm-shrinkwrap\.json|(?:yarn|bun|deno)\.lockb?"),
    SuiteFile(r"pnpm-(?:lock|workspace)\.yaml|vitest\.workspace\.\w+|\.swcrc|\.nvmrc"),
    SuiteFile(r"(?:vite|next|nuxt|svelte|webpack|rollup|remix|react-router)\.config\.\w+"),
    SuiteFile(r"(?:tailwind|postcss)\.config\.\w+|cypress\.json", "browser"),
    SuiteFile(
        r"package\.json|vite\.config\.[^/]+", "unit", is_loaded=True
    ),  # by the setup files that it names
)
