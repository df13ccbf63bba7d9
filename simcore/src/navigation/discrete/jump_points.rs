//! Jump point search (Harabor and Grastien, 2011), in the form that cuts no corner.
//!
//! Of all equally short ways on a grid with diagonal steps, it follows only those that go diagonally
//! first, and so stops only at cells where a wall makes a turn worth while.

use glam::IVec2;

use super::a_star::Node;
use crate::space::{AROUND, OccupancyMap};

pub(super) struct Jumps<'m> {
    pub map: &'m OccupancyMap,
    pub goal: IVec2,
}

impl Jumps<'_> {
    /// Lists the jump points that follow one, given the one before it. The start is its own.
    pub fn successors(&self, [x, y, _]: Node, former: Node, next: &mut Vec<(Node, f64)>) {
        let cell = IVec2::new(x, y);
        let mut go = |direction: IVec2| {
            let is_diagonal = direction.x != 0 && direction.y != 0;
            let end =
                if is_diagonal { self.diagonal(cell, direction) } else { self.straight(cell, direction) };
            next.extend(end.map(|end| ([end.x, end.y, 0], (end - cell).as_dvec2().length())));
        };
        match (cell - IVec2::new(former[0], former[1])).signum() {
            IVec2::ZERO => AROUND.iter().for_each(|&(x, y)| go(IVec2::new(x as i32, y as i32))),
            ahead if ahead.x != 0 && ahead.y != 0 => {
                [ahead, ahead.with_x(0), ahead.with_y(0)].into_iter().for_each(go)
            }
            ahead => {
                go(ahead);
                for side in [ahead.perp(), -ahead.perp()] {
                    if !self.is_free(cell - ahead + side) {
                        go(side);
                        go(ahead + side);
                    }
                }
            }
        }
    }

    #[inline]
    fn is_free(&self, cell: IVec2) -> bool {
        !self.map.is_wall([cell.x as usize, cell.y as usize])
    }

    /// The first cell ahead that is the goal, or has an opening to the side just past a wall.
    #[inline]
    fn straight(&self, mut cell: IVec2, ahead: IVec2) -> Option<IVec2> {
        let open_sides = |cell: IVec2| {
            u8::from(self.is_free(cell + ahead.perp())) | u8::from(self.is_free(cell - ahead.perp())) << 1
        };
        let mut were_open = open_sides(cell);
        loop {
            cell += ahead;
            if !self.is_free(cell) {
                return None;
            }
            let are_open = open_sides(cell);
            if are_open & !were_open != 0 || cell == self.goal {
                return Some(cell);
            }
            were_open = are_open;
        }
    }

    /// The first cell ahead that is the goal, or from which a straight way leads to a jump point.
    fn diagonal(&self, mut cell: IVec2, ahead: IVec2) -> Option<IVec2> {
        let parts = [ahead.with_y(0), ahead.with_x(0)];
        while parts.iter().all(|&part| self.is_free(cell + part)) && self.is_free(cell + ahead) {
            cell += ahead;
            if cell == self.goal || parts.iter().any(|&part| self.straight(cell, part).is_some()) {
                return Some(cell);
            }
        }
        None
    }
}
