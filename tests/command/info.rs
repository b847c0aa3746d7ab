//! `symheap info`, on a machine with or without a GPU or a NIC.

use serde_json::Value;
use symheap_tests::{Run, job, program, symheap};

fn report(flags: &[&str]) -> Value {
    let mut info = symheap();
    info.args(["info", "--json"]).args(flags).env("SHMEM_SYMMETRIC_SIZE", "3m");
    serde_json::from_str(&info.succeeds().stdout).unwrap()
}

fn choice<'a>(report: &'a Value, list: &str, name: &str) -> &'a Value {
    report[list].as_array().unwrap().iter().find(|choice| choice["name"] == name).unwrap()
}

#[test]
fn the_text_and_the_json_say_what_is_selected_and_why_the_rest_is_not() {
    let (report, text) = (report(&[]), symheap().arg("info").succeeds().stdout);
    assert_eq!(report["settings"]["SHMEM_SYMMETRIC_SIZE"], "3M");
    assert_eq!(choice(&report, "transports", "shm")["selected"], true);
    for list in ["transports", "devices"] {
        let choices = report[list].as_array().unwrap();
        assert_eq!(choices.iter().filter(|choice| choice["selected"] == true).count(), 1);
        for choice in choices {
            assert_eq!(choice["available"], choice["reason"].is_null());
            assert!(text.contains(choice["reason"].as_str().or(choice["name"].as_str()).unwrap()));
        }
    }
    for heading in ["GPUs", "NICs", "Transports", "Devices", "Routes", "Settings"] {
        assert!(text.contains(&format!("\n{heading}")), "{text}");
    }
}

#[test]
fn flags_change_the_routes() {
    let by_ring = |flags| {
        let routes = report(flags)["routes"].as_array().unwrap().clone();
        let route =
            routes.iter().find(|it| it["initiator"] == "kernel" && it["memory"] == "device");
        route.unwrap()["path"].as_str().unwrap().contains("proxy")
    };
    assert!(!by_ring(&[]) && by_ring(&["--proxy"]) && by_ring(&["--transport", "verbs"]));
}

#[test]
fn a_job_agrees_with_the_report_and_never_falls_back_from_what_was_asked() {
    let report = report(&[]);
    for (list, name, variable) in
        [("transports", "verbs", "SYMHEAP_TRANSPORT"), ("devices", "cuda", "SYMHEAP_DEVICE")]
    {
        let outcome = job(2, program("device_heap")).env(variable, name).outcome();
        match choice(&report, list, name)["reason"].as_str() {
            Some(reason) => outcome.fails_saying(&[reason]),
            None => outcome.exits_with(0),
        };
    }
}
