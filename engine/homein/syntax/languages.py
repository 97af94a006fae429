"""The table of languages, and which one a file is written in."""

import re
from dataclasses import dataclass
from typing import Literal

Repair = Literal["", "preprocessor", "conditionals", "cython", "signatures", "objc", "sql"]
ImportStyle = Literal["", "python", "node", "go", "rust", "dart", "php", "include", "namespace", "load_path"]


@dataclass(frozen=True)
class Language:
    """All that homein knows of a language, apart from its query files and built-in names."""

    name: str
    extensions: str  # the lists are separated by spaces
    grammar: str = ""  # "module" or "module:function"
    queries: str = ""  # files in queries/; by default the one named after the language
    file_names: str = ""
    interpreters: str = ""
    shared_extensions: str = ""  # other languages use them too, so the file must also match `marker`
    marker: str = ""
    repair: Repair = ""
    imports: ImportStyle = ""
    import_suffixes: str = ""  # what an import leaves off a file's name, in the order tried
    import_separator: str = "."
    snake_case_files: bool = False  # the module MyApp.User lives in my_app/user
    family: str = ""  # the language whose built-in names it shares


_NODE_SUFFIXES = ".ts .tsx .js .jsx .mjs .cjs .mts .cts .d.ts .json .vue .svelte"
_JVM_SUFFIXES = ".java .kt .scala"
_PYTHON_SUFFIXES = ".py /__init__.py .pyi /__init__.pyi .pyx .pxd"

_TABLE = (
    Language("python", "py pyi pyw bzl wsgi", "tree_sitter_python", file_names="sconstruct sconscript",
             interpreters="python pypy uv", imports="python", import_suffixes=_PYTHON_SUFFIXES),
    Language("cython", "pyx pxd pxi", "tree_sitter_python", "python", repair="cython",
             imports="python", import_suffixes=_PYTHON_SUFFIXES, family="python"),
    Language("javascript", "js jsx mjs cjs", "tree_sitter_javascript", "ecmascript javascript jsx",
             interpreters="node nodejs bun", imports="node", import_suffixes=_NODE_SUFFIXES),
    Language("typescript", "ts mts cts", "tree_sitter_typescript:language_typescript", "ecmascript typescript",
             interpreters="deno ts-node tsx", repair="signatures",
             imports="node", import_suffixes=_NODE_SUFFIXES, family="javascript"),
    Language("tsx", "tsx", "tree_sitter_typescript:language_tsx", "ecmascript typescript jsx",
             imports="node", import_suffixes=_NODE_SUFFIXES, family="javascript"),
    Language("vue", "vue", imports="node", import_suffixes=_NODE_SUFFIXES, family="javascript"),
    Language("svelte", "svelte", imports="node", import_suffixes=_NODE_SUFFIXES, family="javascript"),
    Language("go", "go", "tree_sitter_go", imports="go", import_suffixes=".go"),
    Language("rust", "rs", "tree_sitter_rust", imports="rust", import_suffixes=".rs /mod.rs"),
    Language("java", "java", "tree_sitter_java", imports="namespace", import_suffixes=_JVM_SUFFIXES),
    Language("c", "c", "tree_sitter_c", repair="preprocessor", imports="include", family="cpp"),
    # The C++ grammar reads C headers too; the C grammar cannot read a header-only C++ library.
    Language("cpp", "h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cppm ixx cu cuh ino", "tree_sitter_cpp", "cpp c",
             repair="preprocessor", imports="include"),
    Language("csharp", "cs csx", "tree_sitter_c_sharp", repair="conditionals",
             imports="namespace", import_suffixes=".cs"),
    Language("ruby", "rb rake gemspec ru podspec jbuilder thor", "tree_sitter_ruby",
             file_names="rakefile gemfile guardfile vagrantfile podfile fastfile brewfile", interpreters="ruby jruby",
             imports="load_path", import_suffixes=".rb", import_separator="/"),
    Language("php", "php phtml php5 php7 ctp", "tree_sitter_php:language_php", interpreters="php",
             shared_extensions="inc module install theme profile engine", marker=r"<\?php",
             imports="php", import_suffixes=".php", import_separator="\\"),
    Language("kotlin", "kt kts", "tree_sitter_kotlin", imports="namespace", import_suffixes=_JVM_SUFFIXES),
    Language("swift", "swift", "tree_sitter_swift", interpreters="swift",
             imports="namespace", import_suffixes=".swift"),
    Language("scala", "scala sc sbt", "tree_sitter_scala", interpreters="scala",
             imports="namespace", import_suffixes=_JVM_SUFFIXES),
    Language("lua", "lua", "tree_sitter_lua", interpreters="lua luajit",
             imports="load_path", import_suffixes=".lua /init.lua"),
    Language("elixir", "ex exs", "tree_sitter_elixir", interpreters="elixir",
             imports="namespace", import_suffixes=".ex .exs", snake_case_files=True),
    Language("bash", "sh bash zsh ksh", "tree_sitter_bash", file_names=".bashrc .bash_profile .zshrc .profile pkgbuild",
             interpreters="sh bash zsh ksh dash ash", imports="load_path", import_separator="/"),
    Language("dart", "dart", "tree_sitter_dart", interpreters="dart", imports="dart"),
    Language("objc", "mm", "tree_sitter_objc", "objc c", repair="objc", imports="include", family="cpp",
             shared_extensions="m h", marker=r"(?m)^(?:@interface|@implementation|@protocol|#import) "),
    Language("haskell", "hs", "tree_sitter_haskell", interpreters="runghc runhaskell", repair="conditionals",
             imports="load_path", import_suffixes=".hs"),
    Language("zig", "zig", "tree_sitter_zig", imports="include"),
    Language("sql", "sql psql pgsql ddl", "tree_sitter_sql", repair="sql"),
    Language("hcl", "tf tfvars hcl tofu nomad", "tree_sitter_hcl"),
    Language("json", "json jsonc json5 webmanifest arb", file_names=".babelrc .eslintrc .prettierrc"),
    Language("toml", "toml", file_names="pipfile"),
    Language("yaml", "yml yaml", file_names=".clang-format .clang-tidy"),
    Language("markdown", "md markdown mdx mdc"),
    # Text without underlined titles comes out as plain windows, so .txt is decided by its content.
    Language("rst", "rst rest txt"),
)  # fmt: skip

LANGUAGES = {language.name: language for language in _TABLE}
PLAIN_TEXT = "text"  # what a user maps an extension to, so that it is not parsed

_BY_EXTENSION = {extension: language.name for language in _TABLE for extension in language.extensions.split()}
_BY_FILE_NAME = {name: language.name for language in _TABLE for name in language.file_names.split()}
_BY_INTERPRETER = {name: language.name for language in _TABLE for name in language.interpreters.split()}
_SHARING = {extension: language for language in _TABLE for extension in language.shared_extensions.split()}
_NOT_PROSE = re.compile(r"(cmakelists|robots|.*requirements.*|constraints.*)\.txt")


def language_of(path: str, text: str = "") -> str:
    """The name of a file's language, or "" for other text. Without the text, it is the likeliest for the path."""
    name = path.rpartition("/")[2].lower()
    _, dot, extension = name.rpartition(".")
    if extension == "txt" and _NOT_PROSE.fullmatch(name):
        return ""
    sharing = _SHARING.get(extension) if dot and name not in _BY_FILE_NAME else None
    if sharing and (re.search(sharing.marker, text) if text else extension not in _BY_EXTENSION):
        return sharing.name
    if dot and extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    return _BY_FILE_NAME.get(name) or _language_of_script(text[:200].partition("\n")[0])


def _language_of_script(first_line: str) -> str:
    if first_line.startswith("#!"):
        for word in first_line[2:].split():
            if language := _BY_INTERPRETER.get(word.rpartition("/")[2].rstrip("0123456789.")):
                return language
    return ""
