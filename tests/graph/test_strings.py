"""Code that only a shared string joins, through `usages` and `calls`."""

import json

import pytest

from homein.graph.graph import Graph

CLIENT = """\
export function loadOrder(id) {
  return fetch(`/api/orders/${id}?full=1`);
}
export function dropOrder(id) {
  return fetch('/api/orders/' + id, { method: 'DELETE' });
}
export function loadLatest() {
  return fetch('/api/orders/latest');
}
export function goToOrder(router, id) {
  router.push(`/orders/${id}`);
  // fetch(`/api/orders/${id}`);
  return fetch(`https://shipping.example.com/api/orders/${id}`);
}
"""
# Each serves GET and DELETE of /api/orders/{id}, and GET /api/orders/latest.
SERVERS = {
    "decorators under a mount": {
        "app/main.py": "from app.orders import router\n\napp.include_router(router, prefix='/api/orders')\n",
        "app/orders.py": "@router.get('/latest')\ndef latest(): ...\n@router.get('/{id}')\ndef show(id): ...\n"
        "@router.delete('/{id}')\ndef drop(id): ...\n",
    },
    "a router's own prefix": {
        "app/orders.py": "bp = Blueprint('o', __name__, url_prefix='/orders')\n"
        "@bp.route('/<int:id>')\ndef show(id): ...\n"
        "@bp.route('/<id>', methods=['DELETE'])\ndef drop(id): ...\n@bp.route('/latest')\ndef latest(): ...\n",
    },
    "a class's prefix": {
        "api/o.ts": "@Controller('orders')\nexport class Orders {\n  @Get('latest')\n  latest() {}\n"
        "  @Get(':id')\n  show() {}\n  @Delete(':id')\n  drop() {}\n}\n",
    },
    "annotations": {
        "api/Orders.java": '@RequestMapping("/api/orders")\nclass Orders {\n  @GetMapping("/{id}")\n  void show() {}\n'
        '  @DeleteMapping(value = "/{id}")\n  void drop() {}\n  @GetMapping("/latest")\n  void latest() {}\n}\n',
    },
    "calls that name handlers": {
        "api/server.js": "import shop from './shop.js';\napp.use('/api/orders', shop);\n",
        "api/shop.js": "import { guard, show, drop, latest } from './handlers.js';\nconst router = Router();\n"
        "router.get('/:id', guard, show);\nrouter.delete(\n  '/:id',\n  wrap(drop)\n);\n"
        "router.get('/latest', latest);\nexport default router;\n",
        "api/handlers.js": "".join(f"export function {name}() {{}}\n" for name in ("guard", "show", "drop", "latest")),
    },
    "mounts whose results are kept": {
        "api/index.ts": "import shop from './shop';\nfunction make() {\n  const api = new Hono();\n"
        "  const shopApi = api.route('/orders', shop);\n  app.route('/api', api);\n}\n",
        "api/shop.ts": "const shop = new Hono()\n  .get('/latest', latest)\n  .get('/:id', show)\n"
        "  .delete('/:id', drop);\nexport default shop;\n"
        "function show() {}\nfunction drop() {}\nfunction latest() {}\n",
    },
    "groups": {
        "api/main.go": 'package main\nfunc routes(r Router) {\n\tr.Route("/api/orders", func(r Router) {\n'
        '\t\tr.Get("/{id}", show)\n\t\tr.Delete("/{id}", drop)\n\t\tr.Get("/latest", latest)\n\t})\n}\n'
        "func show() {}\nfunc drop() {}\nfunc latest() {}\n",
    },
    "wrapped methods": {
        "src/main.rs": "fn app() -> Router {\n    Router::new()\n"
        '        .route("/api/orders/{id}", get(show).delete(drop))\n'
        '        .route("/api/orders/latest", get(latest))\n}\nfn show() {}\nfn drop() {}\nfn latest() {}\n',
    },
    "methods named by strings": {
        "routes/api.php": "<?php\nuse App\\Orders;\nRoute::get('orders/{id}', [Orders::class, 'show']);\n"
        "Route::delete('orders/{id}', [Orders::class, 'drop']);\n"
        "Route::get('orders/latest', [Orders::class, 'latest']);\n",
        "app/Orders.php": "<?php\nnamespace App;\nclass Orders {\n  function show() {}\n  function drop() {}\n"
        "  function latest() {}\n}\n",
    },
}
SHOP = {
    "web/client.js": CLIENT,
    "web/Order.jsx": "import { loadOrder } from './client.js';\nexport function Order() {\n"
    "  const t = useTranslations('shop.order');\n  loadOrder(1);\n  return t('title');\n}\n",
    "web/Cart.jsx": "export function Cart() {\n  const t = useTranslations('shop.cart');\n"
    "  socket.on('order:shown', refresh);\n  socket.on('error', refresh);\n  return t('title');\n}\n"
    "function refresh() {}\n",
    "web/messages/en/shop.json": json.dumps({"order": {"title": "Order"}, "cart": {"title": "Cart"}}, indent=1),
    "web/messages/de/shop.json": json.dumps({"order": {"title": "Auftrag"}}),
    "api/server.js": "import { findOrder } from './store.js';\napp.get('/api/orders/:id', async (request) => {\n"
    "  return findOrder(request.id);\n});\n",
    "api/store.js": "export function findOrder(id) {\n  io.emit('order:shown', id);\n  io.emit('error', id);\n"
    "  return query(process.env.SHOP_DATABASE, 'SELECT * FROM orders');\n}\nexport const orders = [];\n",
    "api/order.ts": "@Entity('orders')\nexport class OrderRow {}\n",
    "db/001.sql": "CREATE TABLE IF NOT EXISTS orders (id int);\n",
    "compose.yml": "services:\n  api:\n    environment:\n      SHOP_DATABASE: shop\n",
}


def joined(served, target, **arguments):
    rows = [row for row in served.retrieve(usages=[target], **arguments)["usages"] if "string" in row]
    assert {row["certainty"] for row in rows} <= {"possible"}
    return [f"{row['path']}:{row['line']}" for row in rows]


@pytest.mark.parametrize("server", SERVERS)
def test_a_handler_is_used_by_the_lines_that_fetch_its_path_with_its_method(project, server):
    served = project({"web/client.js": CLIENT, **SERVERS[server]})
    found = [joined(served, handler) for handler in ("show", "drop", "latest", "guard")]
    assert found == [["web/client.js:2"], ["web/client.js:5"], ["web/client.js:8"], []]


def test_a_route_may_be_a_file_s_path_or_be_asked_for_by_name(project):
    served = project({
        "web/client.js": CLIENT,
        "app/api/(shop)/orders/[id]/route.ts": "export function GET() {}\nexport function DELETE() {}\n",
        "shop/urls.py": "from shop import views\nurlpatterns = [\n"
        "    path('tea/<int:pk>/', views.tea, name='tea-page'),\n]\n",
        "shop/views.py": "def tea(request): ...\n",
        "shop/list.html": "<a href=\"{% url 'shop:tea-page' 1 %}\">\n",
    })  # fmt: skip
    assert joined(served, "DELETE") == ["web/client.js:5"]
    assert joined(served, "tea") == ["shop/list.html:1"]


def test_a_url_may_be_typed_or_be_completed_by_a_call(project):
    client = (
        "client.orders[':id'].$delete({ param });\n"
        "fetch(apiUrl(`/orders/${id}`), { method: 'DELETE' });\n"
        "fetch(apiUrl(`/orders/${id}`));\n"
        "shop.json(`/api/orders/${id}`, { method: 'DELETE' });\n"
    )
    served = project({"web/a.ts": client, **SERVERS["a class's prefix"]})
    assert joined(served, "drop") == ["web/a.ts:1", "web/a.ts:2", "web/a.ts:4"]
    assert joined(served, "show") == ["web/a.ts:3"]


def test_groups_add_to_a_route_s_path_and_to_its_name(project):
    served = project({
        "routes/web.php": "<?php\nRoute::prefix('shop')->name('shop.')->group(function () {\n"
        "  Route::get('tea', Tea::class)->name('tea');\n});\n",
        "app/Menu.php": "<?php\nreturn route('shop.tea');\n",
        "api/main.go": 'package main\nfunc routes() {\n\tv1 := r.Group("/v1")\n\tcups := v1.Group("/cups")\n'
        '\tcups.GET("/:id", show)\n}\n',
    })  # fmt: skip
    assert joined(served, "shop.tea") == ["routes/web.php:3", "app/Menu.php:2"]
    assert '"GET /v1/cups/*"' in served.retrieve(usages=["/v1/cups/7"])["text"]


def test_a_listener_may_have_long_type_arguments_and_a_format_is_no_event(project):
    fields = "".join(f"  field{number}: Array<string>;\n" for number in range(9))
    served = project({
        "a.ts": f"subscribeToEvent<{{\n{fields}}}>('order.paid', thank);\nfunction thank() {{}}\n",
        "b.ts": "publishEvent('order.paid');\nFormat.ofPattern('yyyy-MM');\n",
    })  # fmt: skip
    assert joined(served, "thank") == ["b.ts:1"]
    assert joined(served, "yyyy-MM") == []


@pytest.mark.parametrize(
    ("model", "text", "migration", "change"),
    [
        ("app/A.php", "<?php class TeaCaddy extends Model {}", "db/1.php", "<?php Schema::table('tea_caddies', $f);"),
        ("app/a.rb", "class TeaCaddy < ApplicationRecord\nend", "db/1.rb", "create_table :tea_caddies"),
        ("a.go", "package a; type TeaCaddy struct { gorm.Model }", "db/1.sql", "CREATE TABLE tea_caddies (id int);"),
        (
            "shop/models.py", "class TeaCaddy(models.Model): ...\nfrom django.db import models",
            "shop/migrations/0002.py", "AddField(model_name='teacaddy')\nfrom django.db import migrations",
        ),
    ],
)  # fmt: skip
def test_a_model_that_does_not_name_its_table_leads_to_its_migration(project, model, text, migration, change):
    assert joined(project({model: text, migration: change}), f"{model}#TeaCaddy") == [f"{migration}:1"]


def test_a_schema_s_model_may_map_to_another_name(project):
    schema = 'model Tea {\n  id Int\n}\nmodel Cup {\n  id Int\n  @@map("cups")\n}\n'
    served = project({"db/schema.prisma": schema, "db/1.sql": 'CREATE TABLE "Tea" ();\nCREATE TABLE "cups" ();\n'})
    assert joined(served, '"Tea"') == ["db/1.sql:1", "db/schema.prisma:1"]
    assert joined(served, "cups") == ["db/1.sql:2", "db/schema.prisma:4"]


def test_words_on_screen_lead_to_their_key_and_its_users(project):
    entries = {"en-US": "Pay now!", "de-DE": "Jetzt zahlen", "pirate": "Pay now"}
    served = project({
        **{f"app/_translations/{name}.json": json.dumps({"cart": {"pay": text}}) for name, text in entries.items()},
        "app/Cart.jsx": "t('cart.pay');\n",
        "app/cart.py": "label = _('Empty the cart')\nhint = _('Go back')\n",
        "locale/fr/app.po": 'msgid "Go back"\nmsgstr "Revenir"\n',
    })  # fmt: skip
    english, german = ([f"app/_translations/{name}.json:1", "app/Cart.jsx:1"] for name in ("en-US", "de-DE"))
    expected = {
        "cart.pay": english, "pay now": english, "Jetzt zahlen": german, "Empty the cart": ["app/cart.py:1"], "Pay": [],
        "Revenir": ["locale/fr/app.po:1", "app/cart.py:2"],
    }  # fmt: skip
    assert {target: joined(served, target) for target in expected} == expected


def test_a_test_s_own_schema_comes_after_the_source(project):
    served = project({**SHOP, "tests/a.test.js": "db.run('CREATE TABLE orders (id int)');\n"})
    assert joined(served, '"orders"') == ["db/001.sql:1", "api/order.ts:1", "api/store.js:4", "tests/a.test.js:1"]


def test_a_client_of_another_service_is_not_joined_by_the_one_path_that_fits(project):
    ours = "def get_order(id):\n    return requests.get(f'{BASE}/api/orders/{id}')\n"
    theirs = ours + "def more():\n    requests.get(f'{BASE}/api/parcels')\n    requests.get(f'{BASE}/api/depots')\n"
    served = project({"cli/ours.py": ours, "app/carrier.py": theirs, **SERVERS["decorators under a mount"]})
    assert joined(served, "show") == ["cli/ours.py:2"]


def test_a_tree_and_a_path_cross_a_route_and_an_event(project):
    served = project(SHOP)
    expected = [
        ("Order", "", "sure", ""),
        ("loadOrder", "call", "sure", ""),
        ("(handler)", "route", "possible", "GET /api/orders/*"),
        ("findOrder", "call", "possible", ""),
        ("refresh", "event", "possible", "order:shown"),
    ]
    for asked in ("Order", "Order -> refresh"):
        reply = served.retrieve(calls=[asked])
        assert [(row["symbol"], row["via"], row["certainty"], row["text"]) for row in reply["calls"]] == expected
        assert "(possible: route GET /api/orders/*)" in reply["text"]
    for asked in ("GET /api/orders/7", "api/server.js:2"):
        assert [row["symbol"] for row in served.retrieve(calls=[asked])["calls"]][:2] == ["(handler)", "findOrder"]


def test_a_typed_string_gives_its_sites(project):
    served, key = project(SHOP), ["web/messages/en/shop.json:3", "web/Order.jsx:5"]
    route, table = ["api/server.js:2", "web/client.js:2"], ["db/001.sql:1", "api/order.ts:1", "api/store.js:4"]
    expected = {
        "shop.order.title": key,
        "shop:order.title": key,
        "order.title": key,
        "web/messages/en/shop.json#order.title": key,
        "web/Order.jsx:5": [],  # the component
        "GET /api/orders/{id}": [*route, "web/client.js:8"],
        "http://localhost:3000/api/orders/7": [*route, "web/client.js:8"],
        "POST /api/orders/7": [],
        "order:shown": ["web/Cart.jsx:3", "api/store.js:2"],
        "error": [],
        "orders": table,
        '"orders"': table,
        "OrderRow": table[:1],
        "refresh": ["api/store.js:2"],
        "SHOP_DATABASE": ["compose.yml:4", "api/store.js:4"],
    }
    assert {target: joined(served, target) for target in expected} == expected
    assert joined(served, "orders", excludes=["api/"]) == table[:1]


@pytest.mark.parametrize(
    ("catalog", "entry", "user", "use", "key"),
    [
        ("lib/l10n/app_en.arb", '{"payNow": "Pay"}', "lib/a.dart", "f() => context.l10n.payNow;", "payNow"),
        ("res/values/strings.xml", '<string name="pay_now">Pay</string>', "A.kt", "R.string.pay_now", "pay_now"),
        ("lang/en/cart.php", "<?php return ['pay' => ['now' => 'P']];", "a.php", "<?= __('cart.pay.now');", "pay.now"),
        ("locale/de/app.po", 'msgid "Pay now"', "a.py", "label = _('Pay now')", "Pay now"),
        ("config/locales/en.yml", "en: {cart: {pay: Pay}}", "a.rb", "t('cart.pay')", "cart.pay"),
        ("i18n/en.json", '{"cart": {"item_one": "1"}}', "a.js", "t(`cart.${what}`)", "cart.item"),
    ],
)  # fmt: skip
def test_each_kind_of_catalog_is_joined_to_code(project, catalog, entry, user, use, key):
    assert joined(project({catalog: entry, user: use}), key) == [f"{catalog}:1", f"{user}:1"]


def test_an_edit_shows_at_once(project):
    served = project(SHOP)
    assert joined(served, "refresh") == ["api/store.js:2"]
    served.write("api/store.js", SHOP["api/store.js"].replace("order:shown", "order:seen"))
    assert joined(served, "refresh") == []


def test_a_masked_string_joins_nothing(project):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    served = project({"a.js": f"bus.on('{secret}', hear);\nfunction hear() {{}}\n", "b.js": f"bus.emit('{secret}');\n"})
    assert secret not in served.retrieve(usages=["hear"])["text"]


def test_joined_lines_lead_both_ways(project, monkeypatch):
    graphs, make = [], Graph.__init__
    monkeypatch.setattr(Graph, "__init__", lambda graph, snapshot: graphs.append(graph) or make(graph, snapshot))
    project(SHOP).retrieve(usages=["findOrder"])
    graph = graphs[0]
    pairs = {
        ((path, line), (join.path, join.line), join.kind)
        for path, text in SHOP.items()
        for line in range(1, text.count("\n") + 2)
        for join in graph.joined(path, line, line)
        if "/de/" not in path
    }
    assert {kind for _, _, kind in pairs} == {"key", "route", "event", "table", "setting"}
    assert pairs == {(other, own, kind) for own, other, kind in pairs}
