//! Reads the files that describe a space.

mod ros;

pub(crate) use ros::read_ros_map;

const MOST_CELLS: u64 = 400_000_000;

/// Refuses a size that a header claims, before anything is allocated for it.
fn check_cell_count(columns: u64, rows: u64) -> Result<(), String> {
    match columns.saturating_mul(rows) {
        0 => Err("it has no cells".into()),
        1..=MOST_CELLS => Ok(()),
        _ => Err(format!("its {columns} x {rows} cells are more than the limit of 400 million")),
    }
}
