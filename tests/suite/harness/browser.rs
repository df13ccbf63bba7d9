//! Drives headless Chromium through ChromeDriver.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::viewer::{Daemon, client, wait_for};

const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    session: String,
    _driver: Daemon,
}

impl Browser {
    pub fn start() -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = Daemon(driver.expect("`chromedriver` is installed, with Chromium"));
        let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| {
                Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
            })
            .unwrap();
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--window-size=1366,900",
        ];
        // Chromium's sandbox refuses to run as root.
        flags.extend(
            Command::new("id")
                .arg("-u")
                .output()
                .is_ok_and(|user| user.stdout == b"0\n")
                .then_some("--no-sandbox"),
        );
        let mut browser = Self { session: format!("http://127.0.0.1:{port}/session"), _driver: driver };
        let opened = browser.send(
            "",
            json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags } } } }),
        );
        browser.session += &format!("/{}", opened["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn send(&self, path: &str, body: Value) -> Value {
        let mut response = client().post(format!("{}{path}", self.session)).send_json(body).unwrap();
        let answer: Value = response.body_mut().read_json().unwrap();
        assert!(response.status().is_success(), "{path}: {}", answer["value"]["message"]);
        answer["value"].clone()
    }

    pub fn visit(&self, url: &str) {
        self.send("/url", json!({ "url": url }));
    }

    #[track_caller]
    fn element(&self, selector: &str) -> Value {
        self.send("/element", json!({ "using": "css selector", "value": selector }))
    }

    #[track_caller]
    fn act_on(&self, selector: &str, deed: &str, body: Value) {
        self.send(&format!("/element/{}/{deed}", self.element(selector)[ELEMENT].as_str().unwrap()), body);
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act_on(selector, "click", json!({}));
    }

    /// In WebDriver's spelling, in which `\u{e007}` is Enter.
    pub fn type_into(&self, selector: &str, keys: &str) {
        self.act_on(selector, "value", json!({ "text": keys }));
    }

    pub fn retype(&self, selector: &str, text: &str) {
        self.act_on(selector, "clear", json!({}));
        self.type_into(selector, text);
    }

    /// Clicks with the mouse, this many pixels right of an element's middle and above it.
    pub fn click_beside_middle(&self, selector: &str, [right, up]: [f64; 2]) {
        let steps = json!([
            { "type": "pointerMove", "origin": self.element(selector), "x": right as i64, "y": -up as i64 },
            { "type": "pointerDown", "button": 0 },
            { "type": "pointerUp", "button": 0 },
        ]);
        self.send("/actions", json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": steps }] }));
    }

    /// A property of an element, or what a method of it returns.
    pub fn read(&self, selector: &str, member: &str) -> Value {
        let script = format!("return document.querySelector(arguments[0])?.{member}");
        self.send("/execute/sync", json!({ "script": script, "args": [selector] }))
    }

    pub fn text(&self, selector: &str) -> String {
        self.read(selector, "innerText").as_str().unwrap_or_default().into()
    }

    #[track_caller]
    pub fn expect(&self, selector: &str, part: &str) {
        wait_for(&format!("`{part}` in {selector}"), || self.text(selector).contains(part).then_some(()));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = client().delete(&self.session).call();
    }
}

/// For a page that shows the whole of a square world of side 10.
impl Browser {
    pub fn click_on(&self, place: [f64; 2]) {
        self.click_beside_middle("#canvas", self.beside_middle(place));
    }

    /// As red, green and blue with commas between.
    pub fn colour_at(&self, place: [f64; 2]) -> String {
        let [right, up] = self.beside_middle(place);
        let [width, height] = ["width", "height"].map(|side| self.read("#canvas", side).as_f64().unwrap());
        let x = width / 2.0 + right;
        let y = height / 2.0 - up;
        let pixel = format!("getContext('2d').getImageData({x}, {y}, 1, 1).data.slice(0, 3).join()");
        self.read("#canvas", &pixel).as_str().unwrap().into()
    }

    /// The pixels from the middle of the canvas to a place, rightward and upward.
    fn beside_middle(&self, place: [f64; 2]) -> [f64; 2] {
        let sides = ["clientWidth", "clientHeight"].map(|side| self.read("#canvas", side).as_f64().unwrap());
        let scale = (sides[0].min(sides[1]) - 52.0) / 10.0;
        place.map(|at| (at - 5.0) * scale)
    }
}
