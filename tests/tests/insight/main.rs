//! The overview, risk, why and review tools, on small repositories.

mod affected_tests;
mod architecture;
mod broken;
mod c_family;
mod change_risk;
mod coverage;
mod dead_code;
mod health;
mod overview;
mod refactor;
mod risk;
mod scripts;
mod test_cases;
mod test_commands;
mod why;

use almanac_tests::Repo;

/// A library whose `cart.py` is mended three times, each time with `export.py` and the changelog.
fn shop() -> Repo {
    let repo = Repo::new(
        r#"
        --- pyproject.toml
        [project]
        name = "shop"
        description = "Sells tea"
        dependencies = ["click>=8"]
        scripts = {shop = "shop.cli:run"}
        --- README.md
        Use `cart_total()` to get a price.
        --- shop/__init__.py
        --- shop/cart.py
        """Prices a cart."""

        def cart_total(prices):
            return sum(prices)

        def is_empty(prices):
            return not prices
        --- shop/checkout.py
        from shop.cart import cart_total

        def pay(prices):
            return cart_total(prices)
        --- shop/cli.py
        import click
        from shop.checkout import pay

        def run():
            click.echo(pay([]))
        --- tests/test_checkout.py
        from shop.checkout import pay

        def test_pay():
            assert pay([1]) == 1
        "#,
    );
    let cart = std::fs::read_to_string(repo.path("shop/cart.py")).unwrap();
    for round in 1..=3 {
        repo.write("shop/cart.py", format!("{cart}\nROUNDING = {round}\n"));
        repo.write("shop/export.py", format!("FORMAT = {round}\n"))
            .write("CHANGES.md", format!("{round}\n"));
        repo.commit(&format!("Fix rounding, take {round}"));
    }
    for version in 1..=6 {
        repo.write(".devcontainer/setup.sh", format!("echo {version}\n"))
            .commit("Fix the container");
    }
    repo.build();
    repo
}
