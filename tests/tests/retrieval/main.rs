//! Search, context packs, near-duplicates and the word table, end to end.

mod lines;
mod model;
mod pack;
mod reports;
mod search;

/// A small shop, with one file of each role.
const SHOP: &str = r#"
    --- shop/cart.py
    from shop.prices import apply_discount


    class Cart:
        """The goods that a customer is about to buy."""

        def add_item(self, item):
            self.items.append(item)

        def total(self):
            return apply_discount(sum(item.price for item in self.items))
    --- shop/prices.py
    def apply_discount(amount):
        """Lower an amount by the running discount."""
        return amount * 0.9


    def convertCurrencyUsingTheLatestExchangeRatesFromTheCentralBank(amount):
        return amount
    --- shop/mail.py
    def send_email(recipient, subject):
        """Deliver a message over SMTP."""
        raise ConnectionError("smtp host: unreachable (retry AND wait)")
    --- shop/login.py
    def check_password(user, password):
        """Authenticate a user."""
        return user.password_hash == hash(password)
    --- shop/i18n.py
    def 创建用户(имя):
        # проверка имени
        return имя
    --- web/discount.ts
    export function showDiscount(percent: number): string {
      return `${percent}% off`;
    }
    --- tests/test_prices.py
    from shop.prices import apply_discount


    def test_apply_discount():
        assert apply_discount(10) == 9
        assert apply_discount(apply_discount(0)) == 0
    --- docs/pricing.md
    # Pricing

    ## Discount rules

    A discount lowers the total.
    --- settings.toml
    [discount]
    rate = 0.9
"#;
