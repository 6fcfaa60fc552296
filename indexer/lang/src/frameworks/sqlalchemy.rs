//! SQLAlchemy, with Flask-SQLAlchemy, SQLModel and Alembic.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::{Act, Convention, Folder, Framework, Is, LibraryType};

const fn query(of: &'static Is) -> Is {
    Is::Holding("sqlalchemy Query", of)
}

/// What the statement that is given selects.
const SELECTED: Is = Is::Inside(&Is::Argument(0));

pub static SQLALCHEMY: Framework = Framework {
    name: "sqlalchemy",
    packages: "sqlalchemy flask_sqlalchemy sqlmodel alembic",
    bases: &[
        ("DeclarativeBase declarative_base Model SQLModel", Act::Loads),
        ("TypeDecorator", Act::Hooks("process_* load_dialect_impl coerce_compared_value")),
    ],
    types: &[("Mapped", LibraryType::Argument(0))],
    fields: &[("Model: query", query(&Is::Given))],
    results: &[
        (
            "Query: filter filter_by where order_by group_by having limit offset join outerjoin options distinct with_for_update execution_options unique scalars",
            query(&Is::Held),
        ),
        (
            "Query: get first one one_or_none scalar scalar_one scalar_one_or_none get_or_404 first_or_404 one_or_404",
            Is::Held,
        ),
        ("Query: all fetchall", Is::Of(Shape::List, &[Is::Held])),
        ("query select", query(&Is::Instance(0))),
        ("get get_one get_or_404", Is::Instance(0)),
        ("execute exec scalars", query(&SELECTED)),
        ("scalar first_or_404 one_or_404", SELECTED),
        ("merge", Is::Argument(0)),
    ],
    conventions: &[
        Convention::new(
            Folder::Named("versions"),
            "*",
            "upgrade* downgrade* revision down_revision branch_labels depends_on",
        ),
        Convention::new(Folder::Named("alembic migrations"), "env", ""),
    ],
    ..Framework::NONE
};
