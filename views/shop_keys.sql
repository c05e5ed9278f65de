CREATE OR REPLACE VIEW patternmart.shop_keys (kind, key) AS
SELECT 'orders', order_id FROM patternmart.loaded_orders
UNION SELECT 'orders', source_key FROM patternmart.source_events WHERE source = 'shop'
UNION SELECT 'catalog', product_id FROM patternmart.loaded_catalog
UNION SELECT 'catalog', product_id FROM patternmart.products;

COMMENT ON VIEW patternmart.shop_keys IS
    'Internal. Every order and product that is stored or has something derived from it.';
