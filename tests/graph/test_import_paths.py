import pytest

from homein.graph.imports.resolver import ImportResolver

PATHS = """
src/shop/__init__.py src/shop/cart.py src/shop/json.py src/shop/store/__init__.py src/shop/store/disk.py tests/test_a.py
web/src/app.ts web/src/cart.ts web/src/ui/index.tsx packages/kit/package.json packages/kit/src/index.ts
go.mod shop.go internal/tax/tax.go internal/tax/tax_test.go errors/errors.go cmd/main.go
shop-core/src/lib.rs shop-core/src/cart.rs shop-core/src/cart/item.rs shop-core/src/store/mod.rs cli/src/main.rs
include/shop/cart.h native/cart.c native/time.h
jvm/com/shop/Cart.java jvm/com/shop/tax/Rate.kt jvm/com/shop/tax/Zone.java Shop.Store/Disk.cs Shop.Web/Page.cs
app/Models/User.php app/boot.php lib/shop.rb lib/shop/cart.rb lib/shop/json.rb lua/shop/init.lua lua/shop/cart.lua
lib/shop/tax_rate.ex lib/shop/cart.ex scripts/run.sh scripts/lib/log.sh bin/tool Sources/Store/Disk.swift
"""


def resolve(importer, module, names=""):
    return ImportResolver(PATHS.split()).resolve(importer, module, tuple(names.split()))[:2]


@pytest.mark.parametrize(
    ("importer", "module", "names", "paths"),
    [
        ("tests/test_a.py", "shop.store", "disk", "src/shop/store/disk.py src/shop/store/__init__.py"),
        ("src/shop/store/disk.py", "..cart", "Cart", "src/shop/cart.py"),
        ("bin/tool", "shop.cart", "", "src/shop/cart.py"),
        ("web/src/app.ts", "./cart.js", "", "web/src/cart.ts"),
        ("web/src/app.ts", "@/ui", "", "web/src/ui/index.tsx"),
        ("web/src/app.ts", "@shop/kit", "", "packages/kit/src/index.ts"),
        ("cmd/main.go", "github.com/acme/shop/v2/internal/tax", "", "internal/tax/tax.go"),
        ("cmd/main.go", "github.com/acme/shop", "", "shop.go"),
        ("shop-core/src/cart.rs", "self::item", "", "shop-core/src/cart/item.rs"),
        ("shop-core/src/cart/item.rs", "super", "Cart", "shop-core/src/cart.rs"),
        ("shop-core/src/cart/item.rs", "crate", "store Error", "shop-core/src/store/mod.rs shop-core/src/lib.rs"),
        ("cli/src/main.rs", "shop_core::cart", "Cart", "shop-core/src/cart.rs"),
        ("native/cart.c", "<shop/cart.h>", "", "include/shop/cart.h"),
        ("native/cart.c", "time.h", "", "native/time.h"),
        ("jvm/com/shop/Cart.java", "com.shop.tax", "Rate", "jvm/com/shop/tax/Rate.kt"),
        ("jvm/com/shop/Cart.java", "com.shop.tax.Zone", "of", "jvm/com/shop/tax/Zone.java"),
        ("jvm/com/shop/Cart.java", "com.shop.tax", "*", "jvm/com/shop/tax/Rate.kt jvm/com/shop/tax/Zone.java"),
        ("Shop.Web/Page.cs", "Shop.Store", "", "Shop.Store/Disk.cs"),
        ("app/boot.php", "App\\Models", "User", "app/Models/User.php"),
        ("app/boot.php", "/Models/User.php", "", "app/Models/User.php"),
        ("lib/shop.rb", "shop/cart", "", "lib/shop/cart.rb"),
        ("lib/shop/cart.rb", "./json", "", "lib/shop/json.rb"),
        ("lua/shop/cart.lua", "shop", "", "lua/shop/init.lua"),
        ("lib/shop/cart.ex", "Shop", "TaxRate", "lib/shop/tax_rate.ex"),
        ("scripts/run.sh", "$HERE/lib/log.sh", "", "scripts/lib/log.sh"),
        ("scripts/run.sh", "/lib/log.sh", "", "scripts/lib/log.sh"),
        ("App.swift", "Store", "", "Sources/Store/Disk.swift"),
    ],
)
def test_an_import_names_its_project_files(importer, module, names, paths):
    assert resolve(importer, module, names) == (tuple(paths.split()), ())


@pytest.mark.parametrize(
    ("importer", "module"),
    [
        ("src/shop/cart.py", "json"),
        ("src/shop/cart.py", "numpy.linalg"),
        ("src/shop/cart.py", "._version"),
        ("web/src/app.ts", "react"),
        ("web/src/app.ts", "./logo.png"),
        ("web/src/app.ts", "../dist/bundle.js"),
        ("cmd/main.go", "errors"),
        ("cmd/main.go", "github.com/pkg/errors"),
        ("cli/src/main.rs", "std::io"),
        ("native/cart.c", "<time.h>"),
        ("jvm/com/shop/Cart.java", "java.util"),
        ("lib/shop/cart.rb", "json"),
    ],
)
def test_libraries_and_built_files_are_neither_found_nor_broken(importer, module):
    assert resolve(importer, module) == ((), ())


@pytest.mark.parametrize(
    ("importer", "module"),
    [
        ("src/shop/cart.py", ".gone"),
        ("src/shop/cart.py", "shop.gone"),
        ("web/src/app.ts", "./gone"),
        ("lib/shop/cart.rb", "./gone"),
        ("native/cart.c", "../gone.h"),
    ],
)
def test_a_missing_project_file_is_broken(importer, module):
    found, missing = resolve(importer, module)
    assert (found, missing[0].rpartition("/")[2].removesuffix(".h")) == ((), "gone")
