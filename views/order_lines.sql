CREATE OR REPLACE VIEW patternmart.order_lines AS
SELECT order_id, product_id, customer_id, quantity,
       -- Some exports show a return by its quantity alone. A discount taken back is no return.
       CASE WHEN amount IS NULL THEN quantity * unit_price
           WHEN quantity < 0 AND coalesce(unit_price, 0) >= 0 THEN -abs(amount)
           ELSE amount
       END AS amount,
       ordered_at, line, currency, country, import_id, stays_guest
FROM patternmart.loaded_orders
WHERE replaced_by IS NULL;

COMMENT ON VIEW patternmart.order_lines IS 'The order lines that count: those not replaced since.';
COMMENT ON COLUMN patternmart.order_lines.order_id IS 'The order, as exact text.';
COMMENT ON COLUMN patternmart.order_lines.product_id IS 'The product, in the catalog or not.';
COMMENT ON COLUMN patternmart.order_lines.customer_id IS 'Null for a guest.';
COMMENT ON COLUMN patternmart.order_lines.quantity IS 'Negative for a return.';
COMMENT ON COLUMN patternmart.order_lines.amount IS
    'As given, or else quantity times unit price. Negative for a return.';
COMMENT ON COLUMN patternmart.order_lines.ordered_at IS 'When.';
COMMENT ON COLUMN patternmart.order_lines.line IS 'Its number within the order, if given.';
COMMENT ON COLUMN patternmart.order_lines.currency IS 'In capitals, if given.';
COMMENT ON COLUMN patternmart.order_lines.country IS 'As given.';
COMMENT ON COLUMN patternmart.order_lines.import_id IS 'The load or pull that brought it.';
COMMENT ON COLUMN patternmart.order_lines.stays_guest IS
    'Its customer was forgotten, so it does not go to another whom the order names.';
