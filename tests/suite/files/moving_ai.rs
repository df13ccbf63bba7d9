//! MovingAI maps.

use simcore::xy;

use super::map_from;
use crate::harness::assert_says;

#[test]
fn a_moving_ai_map_has_its_first_row_on_top_however_it_is_saved() {
    let forms = [
        "type octile\nheight 2\nwidth 4\nmap\n@.TG\nS..W\n",
        "\u{feff}My map\r\nWIDTH: 4\r\nHeight\t2\r\nMAP\r\n\r\nO.tg \r\ns..w",
        "type octile\nheight 2\nwidth 4\nmap\n@ETe\nSE.@\n",
    ];
    for (text, (space, offset)) in
        forms.into_iter().flat_map(|text| [(text, ("type: continuous", 0.5)), (text, ("type: grid", 0.0))])
    {
        let run = map_from(space, "m.MAP", text).unwrap();
        let row = |y: f64| {
            String::from_iter((0..4).map(|x| {
                if run.world().space().is_free(xy(f64::from(x), y) + xy(offset, offset)) { '.' } else { '#' }
            }))
        };
        assert_eq!([row(1.0), row(0.0)], ["#.#.", "...#"]);
    }
}

#[test]
fn a_malformed_map_names_its_file_and_the_cause() {
    let mistakes = [
        ("height 2\nwidth 2\nmap\n..\n.\n", "m.map:5"),
        ("height 2\nwidth 2\nmap\n..\n", "ends after 1 rows"),
        ("height 1\nwidth 2\nmap\n..\n..\n", "one more than"),
        ("height 1\nwidth 2\nmap\n.é\n", "`é` is no terrain"),
        ("height 99999999999\nwidth 99999999999\nmap\n", "400 million"),
        ("height two\n", "whole number"),
        ("", "no MovingAI map"),
    ];
    for (text, complaint) in mistakes {
        assert_says(&map_from("type: continuous", "m.map", text).unwrap_err(), &["m.map", complaint]);
    }
}
