"""JavaScript and TypeScript imports, by tsconfig.json and package.json."""
