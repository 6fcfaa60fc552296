//! `almanac ask` and `almanac sessions`, against providers on this machine.

mod answers;
mod endings;
mod failures;
mod privacy;
mod reranking;
mod serving;
mod sessions;

use almanac_tests::Repo;

const SHOP: &str = "
    --- shop/prices.py
    def discount(price):
        return price * 0.9

    def total(prices):
        return sum(discount(price) for price in prices)
    ";
const QUESTION: &str = "how does the discount work";
/// A line of the pack for [`QUESTION`].
const SOURCE: &str = "return price * 0.9";

fn shop(user_settings: &str) -> Repo {
    let repo = Repo::indexed(SHOP);
    repo.user_settings(user_settings);
    repo
}
