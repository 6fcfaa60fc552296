//! Celery.

use almanac_resolve::framework::Arg::{Decorated, Either, Named};
use almanac_resolve::framework::{Act, Convention, Folder, Framework};

pub static CELERY: Framework = Framework {
    name: "celery",
    packages: "celery",
    calls: &[("send_task signature", Act::Emits(Either(0, "name")))],
    decorators: &[
        (
            "task shared_task",
            Act::Queues(
                "delay apply_async apply s si signature subtask map starmap chunks delay_on_commit apply_async_on_commit",
            ),
        ),
        ("task shared_task", Act::Listens { channel: Named("name"), handler: Decorated }),
    ],
    bases: &[("Task", Act::Hooks("run before_start on_success on_failure on_retry after_return"))],
    conventions: &[
        Convention::new(Folder::Any, "tasks", ""),
        Convention::new(Folder::Any, "celery", "app celery"),
        Convention::new(Folder::Any, "celeryconfig", "*"),
    ],
    ..Framework::NONE
};
