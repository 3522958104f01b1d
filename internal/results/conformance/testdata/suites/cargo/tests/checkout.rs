#[test]
fn charges_the_card() -> Result<(), String> {
    Err("no payment provider".into())
}
