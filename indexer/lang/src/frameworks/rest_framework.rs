//! Django's REST framework.

use almanac_resolve::framework::Arg::{At, Either, Named};
use almanac_resolve::framework::{Act, Action, Framework, Method};

const ITEM: &str = "{pk}/";
const ACTIONS: &[Action] = &[
    Action { name: "list", method: "GET", path: "/" },
    Action { name: "create", method: "POST", path: "/" },
    Action { name: "retrieve", method: "GET", path: ITEM },
    Action { name: "update", method: "PUT", path: ITEM },
    Action { name: "partial_update", method: "PATCH", path: ITEM },
    Action { name: "destroy", method: "DELETE", path: ITEM },
];
const VIEW_HOOKS: &str = "get post put patch delete head options list create retrieve update partial_update \
    destroy perform_* get_queryset get_object get_serializer* get_permissions get_authenticators \
    get_throttles get_parsers get_renderers get_paginated_response filter_queryset paginate_queryset \
    check_permissions check_object_permissions initial dispatch finalize_response handle_exception";

pub static REST_FRAMEWORK: Framework = Framework {
    name: "django-rest-framework",
    packages: "rest_framework",
    calls: &[
        (
            "register",
            Act::Resource {
                path: Either(0, "prefix"),
                target: Either(1, "viewset"),
                actions: ACTIONS,
                key: "{pk}",
                key_names: "lookup_url_kwarg lookup_field",
                slash: Either(0, "trailing_slash"),
            },
        ),
        ("SerializerMethodField", Act::RunsMethod(Either(0, "method_name"))),
        ("urls get_urls", Act::Chains),
        ("format_suffix_patterns", Act::Forwards(At(0))),
        (
            "client APIClient: get post put patch delete head options",
            Act::Requests { method: Method::Name, url: Either(0, "path") },
        ),
    ],
    decorators: &[
        ("api_view", Act::Answers(Method::Given(Either(0, "http_method_names")))),
        (
            "action",
            Act::Extends {
                method: Method::Given(Either(0, "methods")),
                path: Named("url_path"),
                on_item: Either(1, "detail"),
                item: ITEM,
                others: "mapping",
            },
        ),
    ],
    bases: &[
        ("ModelViewSet", Act::Serves("list create retrieve update partial_update destroy")),
        ("ReadOnlyModelViewSet", Act::Serves("list retrieve")),
        ("ListModelMixin", Act::Serves("list")),
        ("CreateModelMixin", Act::Serves("create")),
        ("RetrieveModelMixin", Act::Serves("retrieve")),
        ("UpdateModelMixin", Act::Serves("update partial_update")),
        ("DestroyModelMixin", Act::Serves("destroy")),
        ("APIView GenericAPIView", Act::Serves("")),
        (
            "ListAPIView RetrieveAPIView ListCreateAPIView RetrieveUpdateAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView",
            Act::Serves("get"),
        ),
        ("CreateAPIView ListCreateAPIView ObtainAuthToken", Act::Serves("post")),
        (
            "UpdateAPIView RetrieveUpdateAPIView RetrieveUpdateDestroyAPIView",
            Act::Serves("put patch"),
        ),
        (
            "DestroyAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView",
            Act::Serves("delete"),
        ),
        (
            "APIView GenericAPIView ViewSet GenericViewSet ModelViewSet ReadOnlyModelViewSet ListAPIView CreateAPIView RetrieveAPIView UpdateAPIView DestroyAPIView ListCreateAPIView RetrieveUpdateAPIView RetrieveDestroyAPIView RetrieveUpdateDestroyAPIView",
            Act::Hooks(VIEW_HOOKS),
        ),
        (
            "Serializer ModelSerializer HyperlinkedModelSerializer ListSerializer Field RelatedField PrimaryKeyRelatedField",
            Act::Hooks(
                "Meta create update validate validate_* get_* to_representation to_internal_value run_validation",
            ),
        ),
        (
            "BasePermission DjangoObjectPermissions DjangoModelPermissions IsAuthenticated",
            Act::Hooks("has_permission has_object_permission"),
        ),
        (
            "BaseAuthentication TokenAuthentication SessionAuthentication BasicAuthentication",
            Act::Hooks("authenticate authenticate_*"),
        ),
        (
            "BaseFilterBackend OrderingFilter SearchFilter",
            Act::Hooks("filter_queryset get_ordering"),
        ),
        (
            "PageNumberPagination LimitOffsetPagination CursorPagination",
            Act::Hooks("paginate_queryset get_paginated_response* get_page_size"),
        ),
    ],
    ..Framework::NONE
};
