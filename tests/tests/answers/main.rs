//! The answers of the navigation and graph tools, and of the commands that are no tools.

mod artifact;
mod blind_spots;
mod command_line;
mod crowds;
mod forgery;
mod freshness;
mod graph;
mod impact;
mod lookup;
mod map;
mod references;
mod uses;

/// A small service: a route, a base class with an override, two definitions of one name, and a
/// test.
const SHOP: &str = r#"
    --- shop/__init__.py
    --- shop/store.py
    """Where orders are kept."""
    import json

    class Store:
        """Keeps orders."""

        def save(self, order):
            raise NotImplementedError

        def close(self):
            pass

    class DiskStore(Store):
        def save(self, order):
            """Writes one order."""
            return encode(order)

    def encode(order):
        return json.dumps(order)
    --- shop/orders.py
    from shop.store import Store

    def place_order(store: Store, order):
        validate(order)
        store.save(order)

    def validate(order):
        return order
    --- shop/web.py
    from flask import Flask
    from shop.orders import place_order

    app = Flask(__name__)

    @app.post("/orders")
    def create_order():
        return place_order(None, {})

    def validate(request):
        return request
    --- tests/test_orders.py
    from shop.orders import place_order

    def test_place_order():
        place_order(None, {})
"#;
