//! MovingAI and GeoJSON maps.

use dunlin_tests::bundled;
use simcore::scenario::{Run, Scenario};
use simcore::space::Travel;
use simcore::xy;

use crate::harness::{Folder, assert_near, assert_says};

fn folder(space: &str, file: &str, text: &str) -> Folder {
    let folder = Folder::with(&format!(
        "stop: {{ ticks: 1 }}\nspace: {{ {space}, map: {file} }}\nagents: {{ a: {{ count: 1, algorithm: static }} }}"
    ));
    folder.write(file, text);
    folder
}

fn load(space: &str, file: &str, text: &str) -> Run {
    Scenario::open(folder(space, file, text).path("s.yaml")).unwrap().start(&bundled()).unwrap()
}

#[test]
fn a_moving_ai_map_has_its_first_row_on_top_however_it_is_saved() {
    let forms = [
        "type octile\nheight 2\nwidth 4\nmap\n@.TG\nS..W\n",
        "\u{feff}My map\r\nWIDTH: 4\r\nHeight\t2\r\nMAP\r\n\r\nO.tg \r\ns..w",
    ];
    for (text, (space, offset)) in
        forms.into_iter().flat_map(|text| [(text, ("type: continuous", 0.5)), (text, ("type: grid", 0.0))])
    {
        let run = load(space, "m.MAP", text);
        let row = |y: f64| {
            String::from_iter((0..4).map(|x| {
                if run.world().space().is_free(xy(f64::from(x), y) + xy(offset, offset)) { '.' } else { '#' }
            }))
        };
        assert_eq!([row(1.0), row(0.0)], ["#.#.", "...#"]);
    }
}

fn polygon(rings: &str) -> String {
    format!(
        r#"{{ "type": "Feature", "properties": null, "geometry": {{ "type": "Polygon", "coordinates": {rings} }} }}"#
    )
}

fn square(x: f64, y: f64, side: f64) -> String {
    format!("{:?}", [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]])
}

/// A yard with a well in it, a second yard that shares a side with it, and a far shed.
fn yards() -> String {
    let features = [
        format!("[{}, {}]", square(100.0, 0.0, 10.0), square(104.0, 4.0, 2.0)),
        format!("[{}]", square(110.0, 0.0, 10.0)),
        format!("[{}]", square(118.0, 18.0, 2.0)),
    ];
    format!(
        r#"{{ "type": "FeatureCollection", "features": [{}] }}"#,
        features.map(|rings| polygon(&rings)).join(",")
    )
}

#[test]
fn polygons_with_their_holes_are_obstacles_or_the_free_ground() {
    for (polygons, is_arena) in [("obstacles", false), ("arena", true)] {
        let run =
            load(&format!("type: continuous, units: metres, polygons: {polygons}"), "m.geojson", &yards());
        let space = run.world().space();
        assert_eq!((space.bounds().min(), space.bounds().max()), (xy(100.0, 0.0), xy(120.0, 20.0)));
        let free =
            [(101.0, 1.0), (110.0, 5.0), (105.0, 5.0), (105.0, 15.0)].map(|(x, y)| space.is_free(xy(x, y)));
        assert_eq!(free, [is_arena, is_arena, !is_arena, !is_arena]);
        assert_near(space.free_share(), 0.5, 0.003);
        let (from, through) = if is_arena { (xy(115.0, 5.0), 106.0) } else { (xy(105.0, 5.0), 104.0) };
        assert!(
            matches!(space.travel(from, xy(101.0, 5.0)), Travel::Stopped(end) if (end.x - through).abs() < 1e-6)
        );
    }
}

#[test]
fn degrees_become_metres_on_the_ellipsoid_even_across_the_antimeridian() {
    // The lengths of a degree at latitudes 0 and 60 in WGS 84.
    for (latitude, east, north) in [(0.0, 111_319.5, 110_574.3), (60.0, 55_800.0, 111_412.3)] {
        for [west, far] in [[5.0, 5.01], [179.995, -179.995]] {
            let corners = format!(
                "[{:?}]",
                [[west, latitude - 0.005], [far, latitude - 0.005], [far, latitude + 0.005]]
            );
            let bounds = load("type: continuous", "m.json", &polygon(&corners)).world().space().bounds();
            assert_eq!(bounds.min(), xy(0.0, 0.0));
            assert_near(bounds.max().x, east / 100.0, 0.01);
            assert_near(bounds.max().y, north / 100.0, 0.01);
        }
    }
    let wide = load("type: continuous", "m.json", &polygon("[[[0, 40], [9, 40], [9, 50]]]"));
    assert_says(&wide.warnings()[0], &["m.json", "off by up to 9%"]);
}

#[test]
fn a_malformed_map_names_its_file_and_the_cause() {
    let mistakes = [
        ("m.map", "height 2\nwidth 2\nmap\n..\n.\n".into(), "m.map:5"),
        ("m.map", "height 2\nwidth 2\nmap\n..\n".into(), "ends after 1 rows"),
        ("m.map", "height 1\nwidth 2\nmap\n..\n..\n".into(), "one more than"),
        ("m.map", "height 1\nwidth 2\nmap\n.é\n".into(), "`é` is no terrain"),
        ("m.map", "height 99999999999\nwidth 99999999999\nmap\n".into(), "400 million"),
        ("m.map", "height two\n".into(), "whole number"),
        ("m.map", String::new(), "no MovingAI map"),
        ("m.geojson", "{\n\"type\": \"Polygon\",\n\"coordinates\": [[[0, 0],]]}".into(), "m.geojson:3"),
        ("m.geojson", r#"{ "type": "Point", "coordinates": [1, 2] }"#.into(), "no polygon"),
        ("m.geojson", polygon("[[[0, 0], [1, 1], [0, 0]]]"), "three corners"),
        ("m.geojson", polygon("[[[0, 0], [1], [0, 1]]]"), "two numbers"),
        ("m.geojson", polygon("[[[0, 0], [1, 0], [2, 0]]]"), "each side"),
        ("m.geojson", polygon(&format!("[{}]", square(5e5, 5e6, 9.0))), "units: metres"),
        ("m.geojson", "[".repeat(100_000), "no GeoJSON"),
        ("m.png", String::new(), "`.yaml`"),
    ];
    for (file, text, complaint) in mistakes {
        folder("type: continuous", file, &text)
            .dunlin(&["validate", "s.yaml"])
            .assert_fails(2, &[file, complaint]);
    }
    folder("type: continuous, polygons: arena", "m.map", "")
        .dunlin(&["validate", "s.yaml"])
        .assert_fails(2, &["only to a GeoJSON"]);
}
