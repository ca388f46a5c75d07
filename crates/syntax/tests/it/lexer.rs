use spirv_target_syntax::internal::{Lexer, TokenKind};

fn tokens(text: &str) -> Vec<(TokenKind, &str)> {
    let mut lexer = Lexer::new(text);
    let all = std::iter::repeat_with(|| lexer.next_token().unwrap());
    all.take_while(|token| token.kind != TokenKind::End)
        .map(|token| (token.kind, &text[token.span()]))
        .collect()
}

#[test]
fn every_kind_of_token() {
    use TokenKind::*;
    #[rustfmt::skip]
    let expected = [
        (Word, "gpu.func$1"), (AtName, "@f"), (AtName, r#"@"a b""#), (HashName, "#a-b"),
        (PercentName, "%0"), (CaretName, "^bb1"), (BangName, "!llvm.ptr"), (Integer, "0x1F"),
        (Float, "1.5e-3"), (Float, "2."), (String, r#""\"\0A//""#), (Arrow, "->"), (Colon, ":"),
        (Comma, ","), (Ellipsis, "..."), (Equal, "="), (Less, "<"), (Greater, ">"),
        (LeftBrace, "{"), (RightBrace, "}"), (LeftParen, "("), (RightParen, ")"),
        (LeftSquare, "["), (RightSquare, "]"), (Minus, "-"), (Plus, "+"), (Question, "?"),
        (Slash, "/"), (Star, "*"), (Bar, "|"), (MetadataStart, "{-#"), (MetadataEnd, "#-}"),
    ];
    assert_eq!(tokens(&expected.map(|(_, text)| text).join(" // é\r")), expected);
}

#[test]
fn tokens_end_where_they_do_in_mlir() {
    let texts = |text| tokens(text).into_iter().map(|(_, text)| text).collect::<Vec<_>>();
    assert_eq!(
        texts("%0#1 %1a 4x8xf32 0xi8 1e3"),
        ["%0", "#1", "%1", "a", "4", "x8xf32", "0", "xi8", "1", "e3"]
    );
}

#[test]
fn values_of_tokens() {
    let token = |text| Lexer::new(text).next_token().unwrap();
    assert_eq!(
        [token("010").integer(), token("0xfF").integer(), token("1.").integer()],
        [Some(10), Some(255), None]
    );
    assert_eq!(*token(r#""a\n\t\"\\\FFé""#).string().unwrap(), *b"a\n\t\"\\\xff\xc3\xa9");
    assert_eq!(*token(r#"@"a b""#).string().unwrap(), *b"a b");
    assert_eq!(*token("@main").string().unwrap(), *b"main");
}

#[test]
fn reading_goes_on_after_an_error() {
    for fault in ["é", "\"open\n", r#""\q""#, "@", "%", "."] {
        let text = format!("{fault} next");
        let mut lexer = Lexer::new(&text);
        assert!(lexer.next_token().is_err(), "{fault}");
        assert_eq!(lexer.next_token().unwrap().text, "next");
    }
}

#[test]
fn skips_balanced_groups() {
    for group in
        ["{ \"}\" // }\n (a >= b) < }", "<(d0) -> (d0), affine_set<(i) : (i >= 0)>>", "[é]"]
    {
        let text = format!(" {group})");
        assert_eq!(&text[Lexer::new(&text).skip_balanced().unwrap()], group);
    }
    for (text, culprit) in [("(a [b)", 3..4), ("{ (", 2..3), ("word", 0..4)] {
        assert_eq!(Lexer::new(text).skip_balanced().unwrap_err().span(), culprit);
    }
}
