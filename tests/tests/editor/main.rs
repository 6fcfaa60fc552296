//! `almanac lsp`, as an editor meets it.

mod answers;
mod client;
mod edits;
mod sessions;

const SHOP: &str = "
    --- stock.py
    class Store:
        def save(self, item):
            'Keep an item.'
            return item

    class Cache(Store):
        def save(self, item):
            return None

    class Draft:
        def __init__(self):
            self.title = ''

        def save(self): ...

    def price(item):
        return 1
    --- app.py
    from stock import Draft, Store, price as cost

    def buy(store: Store, item):
        # cost and save, in a comment
        label = '🙂é'; total = cost(item)
        store.save(item)
        return total

    def sketch():
        title = Draft().title
        Draft().save()

    def anything(thing):
        thing.save()
";
const NOTHING: [&str; 0] = [];
