//! Ranks code for a query, and packs it into a budget.
