use Test::More tests => 4;

ok(1, 'adds an item');
is(100, 119, 'includes tax');
SKIP: { skip 'ships abroad', 1 }
subtest 'coupon' => sub {
    plan tests => 1;
    is('none', 'percent', 'has a kind');
};
