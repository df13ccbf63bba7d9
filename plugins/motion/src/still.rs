use serde::{Deserialize, Serialize};
use simcore::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct Still;

impl Agent for Still {
    type Params = ();
    type Message = ();

    fn new(_: &mut Context<Self>) -> Self {
        Still
    }
}
