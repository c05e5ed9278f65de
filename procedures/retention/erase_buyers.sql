CREATE OR REPLACE FUNCTION patternmart.erase_buyers(p_ids text[], p_order_ids text[]) RETURNS bigint
LANGUAGE sql AS $$
    WITH disowned AS (
        UPDATE patternmart.loaded_orders AS line SET customer_id = NULL, stays_guest = true
        WHERE line.order_id = ANY (p_order_ids) AND NOT line.stays_guest
            AND coalesce(line.customer_id, (
                SELECT min(customer_id) FROM patternmart.order_lines WHERE order_id = line.order_id
            )) = ANY (p_ids)
        RETURNING 1
    )
    SELECT count(*) FROM disowned
$$;

COMMENT ON FUNCTION patternmart.erase_buyers IS
    'Gives a guest those lines of these orders that count for forgotten ids, and says how many.';
