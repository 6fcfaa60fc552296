//! Django's models and their queries.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::{Act, Framework, Is};

/// The name under which a model has the key of its field `name`, if the class `field` makes one.
pub fn key_column(field: &str, name: &str) -> Option<String> {
    matches!(field, "ForeignKey" | "OneToOneField").then(|| format!("{name}_id"))
}

const fn rows(of: &'static Is) -> Is {
    Is::Holding("django.db.models QuerySet", of)
}

pub static DJANGO_MODELS: Framework = Framework {
    name: "django",
    packages: "django django_softdelete polymorphic mptt treenode model_utils",
    bases: &[
        ("Model AbstractUser AbstractBaseUser", Act::Loads),
        (
            "Model AbstractUser AbstractBaseUser",
            Act::Hooks(
                "Meta save delete clean clean_fields full_clean validate_unique get_absolute_url natural_key from_db refresh_from_db",
            ),
        ),
        ("Manager BaseUserManager", Act::Hooks("get_queryset get_by_natural_key create_superuser")),
        (
            "Field",
            Act::Hooks(
                "deconstruct from_db_value to_python get_prep_value db_type formfield pre_save",
            ),
        ),
    ],
    fields: &[(
        "objects global_objects deleted_objects _default_manager _base_manager",
        rows(&Is::Given),
    )],
    results: &[
        (
            "QuerySet Manager: all filter exclude order_by reverse distinct annotate alias select_related prefetch_related only defer using none union intersection difference select_for_update iterator bulk_create",
            rows(&Is::Held),
        ),
        (
            "QuerySet Manager: get first last create latest earliest aget afirst alast acreate",
            Is::Held,
        ),
        (
            "QuerySet Manager: get_or_create update_or_create aget_or_create",
            Is::Of(Shape::Tuple, &[Is::Held, Is::Library]),
        ),
        ("QuerySet Manager: in_bulk", Is::Of(Shape::Map, &[Is::Library, Is::Held])),
        ("ForeignKey OneToOneField get_object_or_404", Is::Instance(0)),
        ("ManyToManyField get_list_or_404", rows(&Is::Instance(0))),
    ],
    ..Framework::NONE
};
