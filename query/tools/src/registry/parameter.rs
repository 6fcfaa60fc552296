//! A tool's parameters, and the Rust types that they can have.

use serde_json::{Value, json};

/// Declares a request: a struct, its `PARAMETERS`, and its conversion from
/// [`Arguments`](super::Arguments).
///
/// ```ignore
/// parameters! {
///     pub struct Request {
///         /// The comment is the description that agents and `--help` show.
///         symbol: String,
///         path: Option<String>,
///         targets: Vec<String>,
///         body: bool = false,
///         depth: u32 [1..=10] = 2,
///         direction: Direction = "callers",
///     }
/// }
/// ```
///
/// A parameter is required unless it has a default or is an `Option` or a `Vec`. For enums, see
/// [`choice!`].
#[macro_export]
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[doc = $doc:literal])* $field:ident: $type:ty $([$min:literal..=$max:expr])? $(= $default:literal)?,)*
        }
    ) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[doc = $doc])* $vis $field: $type,)*
        }

        impl $name {
            $vis const PARAMETERS: &[$crate::registry::Parameter] = &[$(
                $crate::registry::Parameter::of::<$type>(stringify!($field), concat!($($doc),*))
                    $(.within($min as f64, $max as f64))?
                    $(.or(concat!($default)))?,
            )*];
        }

        impl From<&$crate::registry::Arguments> for $name {
            fn from(_arguments: &$crate::registry::Arguments) -> Self {
                Self { $($field: $crate::registry::Argument::read(_arguments.get(stringify!($field))),)* }
            }
        }
    };
}

/// Lets an enum that `almanac_format::vocabulary!` declared be a parameter's type.
macro_rules! choice {
    ($type:ty) => {
        impl $crate::registry::Argument for $type {
            const KIND: $crate::registry::Kind = $crate::registry::Kind::Choice(<$type>::NAMES);

            fn read(value: &serde_json::Value) -> Self {
                value.as_str().and_then(Self::from_name).unwrap_or(Self::ALL[0])
            }
        }
    };
}

pub(crate) use choice;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    description: &'static str,
    pub kind: Kind,
    optional: bool,
    /// As a user would type it.
    pub default: Option<&'static str>,
    /// The least and the greatest value of a number.
    pub range: Option<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Switch,
    /// A whole number that is not negative.
    Count,
    Number,
    Choice(&'static [&'static str]),
    /// Several texts. One text is split at its commas.
    List,
    /// Any JSON object.
    Object,
}

impl Parameter {
    pub const fn of<T: Argument>(name: &'static str, description: &'static str) -> Self {
        Self { name, description, kind: T::KIND, optional: T::OPTIONAL, default: None, range: None }
    }

    pub const fn within(self, min: f64, max: f64) -> Self {
        Self { range: Some((min, max)), ..self }
    }

    pub const fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub fn description(&self) -> &'static str {
        self.description.trim().trim_end_matches('.')
    }

    pub fn is_required(&self) -> bool {
        !self.optional && self.default.is_none()
    }

    /// What a right value looks like, to follow "must be".
    pub fn expectation(&self) -> String {
        let range =
            self.range.map(|(min, max)| format!(" from {min} to {max}")).unwrap_or_default();
        match self.kind {
            Kind::Text => "text".into(),
            Kind::Switch => "true or false".into(),
            Kind::Count => format!("a whole number{range}"),
            Kind::Number => format!("a number{range}"),
            Kind::Choice(names) => format!("one of {}", names.join(", ")),
            Kind::List => "a list of texts".into(),
            Kind::Object => "a JSON object".into(),
        }
    }

    /// Ranges are left to the error message, since every character here is sent with each of an
    /// agent's turns.
    pub(super) fn schema(&self) -> Value {
        let mut schema = match self.kind {
            Kind::Text => json!({"type": "string"}),
            Kind::Switch => json!({"type": "boolean"}),
            Kind::Count => json!({"type": "integer"}),
            Kind::Number => json!({"type": "number"}),
            Kind::Choice(names) => json!({"type": "string", "enum": names}),
            Kind::List => json!({"type": "array", "items": {"type": "string"}}),
            Kind::Object => json!({"type": "object"}),
        };
        if !self.description().is_empty() {
            schema["description"] = self.description().into();
        }
        if let Some(default) = self.default_value().filter(|default| *default != false) {
            schema["default"] = default;
        }
        schema
    }
}

/// A type that a parameter can have.
pub trait Argument {
    const KIND: Kind;
    const OPTIONAL: bool = false;

    /// `value` has passed the checks for [`Self::KIND`], or is null because the parameter is
    /// optional.
    fn read(value: &Value) -> Self;
}

macro_rules! argument {
    ($type:ty, $kind:ident, optional: $optional:literal) => {
        impl Argument for $type {
            const KIND: Kind = Kind::$kind;
            const OPTIONAL: bool = $optional;

            fn read(value: &Value) -> Self {
                serde::Deserialize::deserialize(value).unwrap_or_default()
            }
        }
    };
}

argument!(String, Text, optional: false);
argument!(bool, Switch, optional: false);
argument!(u32, Count, optional: false);
argument!(usize, Count, optional: false);
argument!(f64, Number, optional: false);
argument!(Vec<String>, List, optional: true);
argument!(serde_json::Map<String, Value>, Object, optional: true);

impl<T: Argument> Argument for Option<T> {
    const KIND: Kind = T::KIND;
    const OPTIONAL: bool = true;

    fn read(value: &Value) -> Self {
        (!value.is_null()).then(|| T::read(value))
    }
}
