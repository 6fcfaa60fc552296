//! Django: URLconfs, views, signals, settings, and what it finds in an application.

use almanac_resolve::framework::Arg::{At, Decorated, Either, From, Receiver};
use almanac_resolve::framework::{
    Act, Arg, Convention, Folder, Framework, Is, Method, Needs, Routing, Settings,
};

const ROUTE: Arg = Either(0, "route");
const VIEW: Arg = Either(1, "view");
/// Each pattern is a router of its own, which the list that holds it mounts.
const INCLUDED: Routing = Routing::mount(ROUTE, VIEW).on(Arg::Result).needs(Needs::Router);
const SERVED: Routing = Routing::route(Method::Fixed("ANY"), ROUTE, VIEW).on(Arg::Result);
const VIEW_HOOKS: &str = "get post put patch delete head options dispatch setup form_valid form_invalid \
    get_queryset get_object get_context_data get_context_object_name get_template_names get_form \
    get_form_class get_form_kwargs get_initial get_success_url get_redirect_url get_ordering \
    get_paginate_by paginate_queryset render_to_response test_func has_permission handle_no_permission \
    get_login_url get_permission_required";

pub static DJANGO: Framework = Framework {
    name: "django",
    packages: "django",
    calls: &[
        ("urls: path", Act::Routes(&[INCLUDED, SERVED])),
        ("urls: re_path url", Act::Routes(&[INCLUDED.regex(), SERVED.regex()])),
        ("urls: include", Act::Forwards(At(0))),
        ("i18n_patterns", Act::Forwards(From(0))),
        ("site AdminSite: urls", Act::Chains),
        ("Signal: connect", Act::Listens { channel: Receiver, handler: Either(0, "receiver") }),
        ("Signal: send send_robust asend asend_robust", Act::Emits(Receiver)),
        ("on_commit", Act::Runs(At(0))),
        (
            "client Client AsyncClient async_client: get post put patch delete head options",
            Act::Requests { method: Method::Name, url: Either(0, "path") },
        ),
    ],
    decorators: &[("receiver", Act::Listens { channel: Either(0, "signal"), handler: Decorated })],
    bases: &[
        ("View LoginRequiredMixin PermissionRequiredMixin UserPassesTestMixin", Act::Serves("")),
        (
            "View TemplateView RedirectView ListView DetailView FormView CreateView UpdateView DeleteView LoginView LogoutView",
            Act::Hooks(VIEW_HOOKS),
        ),
        ("AppConfig Migration BaseCommand", Act::Loads),
        ("AppConfig", Act::Hooks("ready")),
        ("BaseCommand", Act::Hooks("handle add_arguments execute create_parser")),
        (
            "Form ModelForm BaseFormSet BaseInlineFormSet",
            Act::Hooks("Meta Media clean clean_* save"),
        ),
        (
            "ModelAdmin TabularInline StackedInline UserAdmin",
            Act::Hooks("Media get_* has_* save_* delete_* formfield_for_* response_* *_view"),
        ),
        ("SimpleListFilter", Act::Hooks("lookups queryset")),
        ("MiddlewareMixin RemoteUserMiddleware", Act::Hooks("process_*")),
        (
            "ModelBackend BaseBackend RemoteUserBackend",
            Act::Hooks("authenticate get_user has_perm configure_user user_can_authenticate"),
        ),
    ],
    fields: &[("conf: settings", Is::Settings)],
    module_router: "urlpatterns",
    conventions: &[
        Convention::new(Folder::Named("migrations"), "*", "Migration"),
        Convention::new(Folder::Named("management/commands"), "*", "Command"),
        Convention::new(Folder::Named("templatetags"), "*", "register"),
        Convention::new(Folder::Named("settings"), "*", "[A-Z]"),
        Convention::new(Folder::Any, "settings *_settings settings_*", "[A-Z]"),
        Convention::new(Folder::Any, "urls", "urlpatterns app_name handler4* handler5*"),
        Convention::new(Folder::Any, "wsgi asgi", "application"),
        Convention::new(Folder::Any, "apps admin models", ""),
    ],
    settings: Some(Settings { variable: "DJANGO_SETTINGS_MODULE", marker: "INSTALLED_APPS" }),
    ..Framework::NONE
};
