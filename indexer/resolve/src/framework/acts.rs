//! What a framework does with what its calls, decorators and base classes are given.

use super::controllers::{Controllers, Mark};

pub enum Act {
    /// The class's methods are actions, with the routes that their [`Mark`]s and its own give.
    Controls(&'static Controllers),
    Marks(Mark),
    /// The actions without a path are served at this pattern, or else at the one that is given.
    Dispatches(&'static str, Arg),
    /// A container makes the last type that is given for whatever asks for the first, and calls
    /// these methods of it.
    Registers(&'static str),
    /// The first of these changes whose needs are met.
    Routes(&'static [Routing]),
    /// It stands for the router that it is a member of.
    Chains,
    /// It stands for the routers in an argument.
    Forwards(Arg),
    /// The class in `target` serves these actions below `path`. The first of its fields `key_names`
    /// that is set renames the parameter `key`. Paths lose their last `/` if the router was made with
    /// `slash` as `False`.
    Resource {
        path: Arg,
        target: Arg,
        actions: &'static [Action],
        key: &'static str,
        key_names: &'static str,
        slash: Arg,
    },
    /// The decorated method is one more action of its resource. It is below `item` if `on_item` is
    /// `True`, and its own name is the default `path`. A decorator `NAME.others.VERB` gives its path
    /// one more handler.
    Extends {
        method: Method,
        path: Arg,
        on_item: Arg,
        item: &'static str,
        others: &'static str,
    },
    /// The decorated function answers only these methods, wherever it is routed.
    Answers(Method),
    /// A base class has these actions, or methods named after HTTP's, and no others.
    Serves(&'static str),
    /// A tree of objects, each with a `path`, a view under one of the keys `views`, and more of its
    /// kind under one of the keys `children`.
    Pages {
        tree: Arg,
        views: &'static str,
        children: &'static str,
    },
    Requests {
        method: Method,
        url: Arg,
    },
    /// It calls an argument.
    Runs(Arg),
    /// It calls the method that a string names, of the class in whose body it stands.
    RunsMethod(Arg),
    /// These methods of the decorated function have it run.
    Queues(&'static str),
    /// `handler` runs when something is emitted on `channel`, which is a string or an object.
    Listens {
        channel: Arg,
        handler: Arg,
    },
    Emits(Arg),
    /// The decorated function's result is handed to parameters of its name.
    Provides(&'static Injection),
    /// The decorated function or class needs the providers that these strings name.
    Uses(Arg),
    /// It calls or reads these members of the class.
    Hooks(&'static str),
    /// It finds the class or the function by itself.
    Loads,
    /// It hands an instance of the decorated class, or the result of the decorated function, to
    /// whatever asks for its type. The parameters of that function, or of the class's constructors,
    /// ask in turn.
    Supplies,
    /// The decorated field, or each parameter of the decorated function, asks for its type.
    Receives,
    /// The routes that the decorated type declares are another service's, which it requests.
    Client,
}

/// A method of a class, and the request that it answers.
pub struct Action {
    pub name: &'static str,
    pub method: &'static str,
    pub path: &'static str,
}

/// Something that a call or a decorator is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Arg {
    None,
    At(usize),
    Named(&'static str),
    /// By name, or else by position.
    Either(usize, &'static str),
    /// A key of the object at a position.
    Key(usize, &'static str),
    Last,
    /// All from a position on.
    From(usize),
    /// All from a position on, but for the last.
    Between(usize),
    /// The first that is given.
    First(&'static [Arg]),
    All(&'static [Arg]),
    /// What stands before the dot; without one, the result.
    Receiver,
    Result,
    /// The first parameter of the function that is the last argument.
    Callback,
    Decorated,
    /// The types of the decorated function's parameters.
    Inputs,
    /// The decorators below this one.
    Wrappers,
    /// The class of the decorated method.
    Owner,
    /// The one router of the package that holds the file.
    Application,
}

/// Where the HTTP method comes from.
#[derive(Clone, Copy)]
pub enum Method {
    /// The name that is called.
    Name,
    /// The name before that, or any method if that names none.
    Owner,
    Fixed(&'static str),
    /// One or several; `GET` if none is given.
    Given(Arg),
    /// The names of some constants; any method if none is given.
    Listed(Arg),
    /// A word before the path, or else any method.
    InPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutingKind {
    /// `target` handles `method` at `path`.
    Route,
    /// The routes of the router `target` are served below `path`.
    Mount,
    /// As `Mount`, but `path` takes the place of the prefix that `target` was made with.
    Remount,
    /// `target` is a router whose routes all start with `path`.
    Prefix,
    /// `target` runs before the routes below `path`, unless it proves to be a router, which is then
    /// mounted.
    Middleware,
}

/// What tells a change to a router from another use of its name.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Nothing,
    Arguments(usize),
    /// The path is given.
    Given,
    /// The path is a string of which something is known.
    Word,
    /// The path starts as paths do.
    Path,
    /// The receiver is the result of another change.
    Chain,
    /// The target is plainly a router, and so no handler.
    Router,
    /// What is decorated is a type.
    Type,
}

/// A change to an HTTP router.
#[derive(Clone, Copy)]
pub struct Routing {
    pub kind: RoutingKind,
    pub router: Arg,
    pub method: Method,
    pub path: Arg,
    pub is_regex: bool,
    pub target: Arg,
    pub middleware: Arg,
    pub needs: Needs,
}

impl Routing {
    const fn new(kind: RoutingKind, path: Arg, target: Arg) -> Self {
        Self {
            kind,
            router: Arg::Receiver,
            method: Method::Name,
            path,
            is_regex: false,
            target,
            middleware: Arg::None,
            needs: Needs::Nothing,
        }
    }

    pub const fn route(method: Method, path: Arg, handler: Arg) -> Self {
        Self { method, ..Self::new(RoutingKind::Route, path, handler) }
    }

    pub const fn mount(path: Arg, target: Arg) -> Self {
        Self::new(RoutingKind::Mount, path, target)
    }

    pub const fn remount(path: Arg, target: Arg) -> Self {
        Self::new(RoutingKind::Remount, path, target)
    }

    /// The result is a view of the router below a path.
    pub const fn group(path: Arg) -> Self {
        Self::mount(path, Arg::Result)
    }

    pub const fn prefix(path: Arg, target: Arg) -> Self {
        Self::new(RoutingKind::Prefix, path, target).on(Arg::None)
    }

    pub const fn middleware(path: Arg, target: Arg) -> Self {
        Self::new(RoutingKind::Middleware, path, target)
    }

    pub const fn on(self, router: Arg) -> Self {
        Self { router, ..self }
    }

    pub const fn behind(self, middleware: Arg) -> Self {
        Self { middleware, ..self }
    }

    pub const fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    pub const fn regex(self) -> Self {
        Self { is_regex: true, ..self }
    }
}

impl Act {
    /// The names of the arguments and keys that it reads.
    pub(super) fn options(&self) -> Vec<&'static str> {
        let given = |method| match method {
            Method::Given(arg) | Method::Listed(arg) => arg,
            _ => Arg::None,
        };
        let arguments = match *self {
            Self::Routes(all) => all
                .iter()
                .flat_map(|it| [given(it.method), it.path, it.target, it.middleware])
                .collect(),
            Self::Forwards(arg) | Self::Runs(arg) | Self::Emits(arg) | Self::Uses(arg) => vec![arg],
            Self::RunsMethod(name) => vec![name],
            Self::Answers(method) => vec![given(method)],
            Self::Resource { path, target, slash, .. } => vec![path, target, slash],
            Self::Extends { method, path, on_item, .. } => vec![given(method), path, on_item],
            Self::Pages { tree, .. } => vec![tree, Arg::Named("path")],
            Self::Requests { method, url } => vec![given(method), url],
            Self::Listens { channel, handler } => vec![channel, handler],
            Self::Provides(injection) => vec![injection.name, injection.automatic],
            Self::Dispatches(_, arg)
            | Self::Marks(Mark::Path(arg) | Mark::Verb(_, arg) | Mark::Value(_, arg)) => vec![arg],
            Self::Controls(_) | Self::Marks(_) | Self::Registers(_) => Vec::new(),
            Self::Supplies | Self::Receives | Self::Client => Vec::new(),
            Self::Chains | Self::Serves(_) | Self::Queues(_) | Self::Hooks(_) | Self::Loads => {
                Vec::new()
            }
        };
        arguments.into_iter().flat_map(Arg::names).collect()
    }
}

impl Arg {
    fn names(self) -> Vec<&'static str> {
        match self {
            Self::Named(name) | Self::Either(_, name) | Self::Key(_, name) => vec![name],
            Self::First(all) | Self::All(all) => all.iter().flat_map(|arg| arg.names()).collect(),
            _ => Vec::new(),
        }
    }
}

/// How a framework hands the results of functions to parameters that have their names.
pub struct Injection {
    /// What answers call such a function.
    pub kind: &'static str,
    /// Another name for it.
    pub name: Arg,
    /// If this is `True`, it runs for every consumer that can see it.
    pub automatic: Arg,
    /// The functions that get them, besides other providers.
    pub consumers: &'static str,
    /// The file whose providers serve its whole folder.
    pub shared: &'static str,
}
