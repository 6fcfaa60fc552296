//! React, with React Router.

use almanac_resolve::facts::Shape;
use almanac_resolve::framework::Arg::At;
use almanac_resolve::framework::{Act, Framework, Is, LibraryType};

/// The type that is written out, or else that of the initial value.
const STATE: Is = Is::First(&[Is::Given, Is::Result(&Is::Argument(0)), Is::Argument(0)]);
const LIFECYCLE: &str =
    "render component* shouldComponentUpdate getSnapshotBeforeUpdate getDerivedState* UNSAFE_*";

pub static REACT: Framework = Framework {
    name: "react",
    packages: "react preact react-router react-router-dom",
    calls: &[(
        "createBrowserRouter createHashRouter createMemoryRouter useRoutes Route",
        Act::Pages { tree: At(0), views: "lazy element Component component", children: "children" },
    )],
    bases: &[("Component PureComponent", Act::Hooks(LIFECYCLE))],
    types: &[
        ("Component PureComponent", LibraryType::Of(Shape::Component)),
        ("FC FunctionComponent ComponentType VFC", LibraryType::Function),
        ("PropsWithChildren MemoExoticComponent", LibraryType::Argument(0)),
    ],
    results: &[
        ("memo forwardRef useCallback useDeferredValue", Is::Argument(0)),
        (
            "lazy",
            Is::First(&[
                Is::Member(&Is::Result(&Is::Argument(0)), "default"),
                Is::Result(&Is::Argument(0)),
            ]),
        ),
        ("useState", Is::Of(Shape::Tuple, &[STATE, Is::Library])),
        ("useMemo", Is::First(&[Is::Given, Is::Result(&Is::Argument(0))])),
        (
            "useRef createRef",
            Is::Holding("react RefObject", &Is::First(&[Is::Given, Is::Argument(0)])),
        ),
        ("createContext", Is::Holding("react Context", &Is::First(&[Is::Given, Is::Argument(0)]))),
        ("useContext use", Is::Inside(&Is::Argument(0))),
        ("useSyncExternalStore", Is::Result(&Is::Argument(1))),
    ],
    fields: &[("current", Is::Held)],
    ..Framework::NONE
};
