//! What the commands that work on the whole log say.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_memory::{Compaction, Imported, Shared};

use crate::answer::Answer;

impl Answer for Imported {
    fn render(&self, page: &mut Page) {
        page.line(format_args!(
            "Imported {}; {} known or outdated.",
            counted(self.imported, "record"),
            self.skipped
        ));
        if self.damaged > 0 {
            let lines = counted(self.damaged, "damaged line");
            page.caution(format_args!(
                "Skipped {lines}. A line that you have edited must lose its `sum` field."
            ))
            .end();
        }
    }
}

impl Answer for Shared {
    fn render(&self, page: &mut Page) {
        let added = counted(self.added, "record");
        page.path(&self.team_log).line(format_args!(": added {added}, removed {}.", self.removed));
    }
}

impl Answer for Compaction {
    fn render(&self, page: &mut Page) {
        let Self { records_before, records, damaged_dropped, bytes_before, bytes } = self;
        page.line(format_args!(
            "Kept {records} of {records_before} records, in {bytes} of {bytes_before} bytes."
        ));
        if *damaged_dropped > 0 {
            page.caution(format_args!("Dropped {}.", counted(*damaged_dropped, "damaged record")))
                .end();
        }
    }
}
