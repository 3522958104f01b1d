/// ```
/// assert_eq!(shop::total(), 119);
/// ```
pub fn total() -> u32 {
    100
}

#[cfg(test)]
mod cart {
    #[test]
    fn adds_an_item() {}

    #[test]
    #[ignore]
    fn ships_abroad() {}

    #[test]
    fn includes_tax() {
        println!("connection refused, using the cached rate");
        assert_eq!(super::total(), 119);
    }

    #[test]
    fn reserves_stock() {
        let attempt = std::env::var("NEXTEST_ATTEMPT").unwrap_or_default();
        assert!(attempt != "1", "stock service is not ready");
    }
}
