<?xml version="1.0" encoding="utf-8"?>
<testsuites name="pytest tests">
<testsuite name="pytest" errors="0" failures="3" skipped="1" tests="9" time="611.482" timestamp="2026-03-12T14:08:31.204117+00:00" hostname="runner-7">
<testcase classname="e2e.test_catalog" name="test_lists_products" time="11.930"/>
<testcase classname="e2e.test_catalog" name="test_search_ranks_exact_match_first" time="6.212"/>
<testcase classname="e2e.test_catalog" name="test_import_from_bucket" time="48.771">
<failure message="RuntimeError: job catalog-import did not start">cluster = &lt;Cluster kind-shop&gt;

    def test_import_from_bucket(cluster):
&gt;       cluster.run_job("catalog-import", image="registry.example/shop/importer:2.4")
E       RuntimeError: job catalog-import did not start
E       Failed to pull image "registry.example/shop/importer:2.4": 429 Too Many Requests - Server message: toomanyrequests: too many pulls, slow down

e2e/test_catalog.py:58: RuntimeError</failure>
</testcase>
<testcase classname="e2e.test_orders" name="test_order_is_reserved" time="93.018"/>
<testcase classname="e2e.test_orders" name="test_storefront_scales_up" time="182.407">
<failure message="TimeoutError: Storefront e2e-orders-7c41d2/flash-sale was not Ready after 180s">shop = &lt;Shop e2e-orders-7c41d2&gt;

    def test_storefront_scales_up(shop):
        front = shop.create_storefront("flash-sale", replicas=3)
&gt;       shop.wait_ready(front)
E       TimeoutError: Storefront e2e-orders-7c41d2/flash-sale was not Ready after 180s

e2e/test_orders.py:91: TimeoutError</failure>
</testcase>
<testcase classname="e2e.test_orders" name="test_storefront_rolls_back" time="181.955">
<failure message="TimeoutError: Storefront e2e-orders-7c41d2/rollback was not Ready after 180s">shop = &lt;Shop e2e-orders-7c41d2&gt;

    def test_storefront_rolls_back(shop):
        front = shop.create_storefront("rollback", version="v2")
&gt;       shop.wait_ready(front)
E       TimeoutError: Storefront e2e-orders-7c41d2/rollback was not Ready after 180s

e2e/test_orders.py:117: TimeoutError</failure>
</testcase>
<testcase classname="e2e.test_payments" name="test_card_is_charged_once" time="52.640"/>
<testcase classname="e2e.test_payments" name="test_refund" time="34.102"/>
<testcase classname="e2e.test_payments" name="test_wallet" time="0.001"><skipped type="pytest.skip" message="needs a wallet sandbox"/></testcase>
</testsuite>
</testsuites>
