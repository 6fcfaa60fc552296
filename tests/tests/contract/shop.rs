//! A repository with something for every field to report, and a second one that depends on it.

use almanac_tests::Repo;

const SHOP: &str = r#"
    --- almanac.toml
    [memory]
    team_log = "notes/team.log"

    [[architecture.layers]]
    name = "web"
    paths = ["shop/web.py"]

    [[architecture.layers]]
    name = "data"
    paths = ["shop/rows.py"]
    --- pyproject.toml
    [project]
    name = "shop"
    description = "Sells tea"
    dependencies = ["flask", "requests", "click"]
    scripts = {shop = "shop.cli:run"}
    --- README.md
    # Shop
    Use `cart_total()` in `shop/cart.py` to get a price, or `Cart.drop_item()`.
    --- docs/adr/0001-cents.md
    # Keep prices in cents

    Status: Accepted
    Date: 2024-01-01

    `shop/cart.py` keeps prices in cents, because floats round badly.
    --- vendor/other.py
    --- shop/__init__.py
    --- shop/broken.py
    def unfinished(:
    --- shop/cart.py
    """Prices a cart."""
    import functools
    from shop.rows import load

    class Priced:
        def price(self): ...

    @functools.total_ordering
    class Cart(Priced):
        """What a customer is about to buy."""

        def price(self):
            return cart_total(load())

        def add_item(self, item):
            return item.wrap()

    class Gift(Cart): wrapped = True

    def cart_total(prices):
        """Adds up the prices of a cart."""
        # Prices stay in cents because floats round badly.
        return sum(prices) + postage(prices)

    def postage(prices):
        return len(load())

    def _forgotten(a, b, c, d, e, f, g): ...

    TOTALS = [cart_total]
    --- shop/rows.py
    import shop.web

    def load():
        return []
    --- shop/checkout.py
    from shop.cart import Cart, cart_total

    def pay(prices):
        return cart_total(prices) + Cart().price()

    def refill(basket):
        basket.add_item(1)
        basket.postage()
        return basket.price()
    --- shop/web.py
    import requests
    from flask import Flask
    import shop.rows
    from shop.checkout import pay

    app = Flask(__name__)

    def signed_in(view):
        return view

    @app.get("/api/total")
    @signed_in
    def show_total():
        return pay([])

    def poll():
        return requests.get("/api/total")
    --- shop/cli.py
    from shop.checkout import pay

    def run():
        print(pay([]))
    --- server.js
    const app = require("express")();
    function signedIn(request, response, next) {}
    app.get("/api/ping", signedIn, (request, response) => {});
    --- tests/test_checkout.py
    from shop.checkout import pay

    def test_pay():
        assert pay([1]) == 1
    "#;

const TILL: &str = r#"
    --- pyproject.toml
    [project]
    name = "till"
    dependencies = ["shop"]
    --- till/__init__.py
    --- till/receipt.py
    from shop.cart import Cart, cart_total

    class Order(Cart): ...

    def print_receipt(prices):
        """Prints the prices of a cart."""
        return cart_total(prices)
    "#;

/// A function that is long and branchy enough for a refactoring plan.
fn tangled(name: &str) -> String {
    let branch = |case| format!("        if item == {case}:\n            total += {case}\n");
    let branches = (0..12).map(branch).collect::<String>();
    let rest = "    total = round(total)\n".repeat(12);
    format!(
        "def {name}(items):\n    total = 0\n\n    for item in items:\n{branches}{rest}    return \
         total\n"
    )
}

/// Not yet indexed. `cart.py` was renamed once, and then mended three times together with
/// `export.py`.
pub(crate) fn shop() -> Repo {
    let repo = Repo::new(&SHOP.replace("--- shop/cart.py", "--- shop/basket.py"));
    repo.git(&["mv", "shop/basket.py", "shop/cart.py"]);
    repo.write("logo.png", [0, 1, 2]).commit("Call it a cart");
    repo.write(
        "shop/stock.py",
        tangled("count_stock") + "\ndef audit():\n    return count_stock([])\n",
    );
    repo.write("shop/sales.py", tangled("count_sales")).commit_as(
        "Author Two <two@example.com>",
        2,
        "Count things",
    );
    let cart = std::fs::read_to_string(repo.path("shop/cart.py")).unwrap();
    for round in 1..=3 {
        repo.write("shop/cart.py", format!("{cart}\nROUNDING = {round}\n"));
        repo.write("shop/export.py", format!("def version():\n    return {round}\n"));
        repo.commit(&format!(
            "Fix rounding, take {round}\n\nPrices in cents must round down, because the bank does."
        ));
    }
    for version in 1..=6 {
        repo.write("setup.sh", format!("echo {version}\n")).commit("Update the script");
    }
    repo
}

pub(crate) fn till() -> Repo {
    Repo::indexed(TILL)
}
