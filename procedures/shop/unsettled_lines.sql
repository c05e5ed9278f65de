CREATE OR REPLACE FUNCTION patternmart.unsettled_lines(p_order_ids text[])
RETURNS TABLE (place tid, order_id text, replaced_by integer)
LANGUAGE sql STABLE AS $$
    WITH stored AS (
        SELECT line.ctid AS place, line.order_id, line.line, line.product_id, line.ordered_at,
               line.replaced_by,
               import.first_import_id AS file_id, import.replaced_by AS file_replaced_by,
               CASE WHEN import.in_force THEN ARRAY[import_id, import.first_import_id] END AS load,
               -- 1 for a sale, -1 for a return, 0 for a cancellation.
               CASE WHEN NOT import.in_force THEN NULL
                   WHEN coalesce(line.amount, line.quantity * line.unit_price) < 0 THEN -1
                   ELSE sign(line.quantity)::integer
               END AS direction
        FROM patternmart.loaded_orders AS line
        JOIN patternmart.imports AS import USING (import_id)
        WHERE line.order_id = ANY (p_order_ids)
    ),
    -- A return that bears its sale's product or number is no version of the sale, nor of a return
    -- at another time. Only with the sale's number and time too is it the sale, corrected.
    dated AS (
        SELECT *,
               CASE WHEN max(direction) OVER product = 1 AND min(direction) OVER product_then = -1
                   AND (direction = -1 OR max(direction) OVER product_then < 1)
                   THEN ordered_at END AS product_returned_at,
               CASE WHEN max(direction) OVER number = 1 AND min(direction) OVER number_then = -1
                   AND max(direction) OVER number_then < 1
                   THEN ordered_at END AS number_returned_at
        FROM stored
        WINDOW product AS (PARTITION BY order_id, product_id),
               product_then AS (PARTITION BY order_id, product_id, ordered_at),
               number AS (PARTITION BY order_id, line),
               number_then AS (PARTITION BY order_id, line, ordered_at)
    ),
    -- Two lines are versions of each other by number if both have one, and else by product.
    contested AS (
        SELECT *, CASE WHEN line IS NULL THEN max(load) OVER by_product ELSE greatest(
            max(load) OVER by_number, max(load) FILTER (WHERE line IS NULL) OVER by_product
        ) END AS latest
        FROM dated
        WINDOW by_number AS (PARTITION BY order_id, line, number_returned_at),
               by_product AS (PARTITION BY order_id, product_id, product_returned_at)
    )
    -- A file that grew is still one file, whose lines never replace each other.
    SELECT place, order_id, successor
    FROM contested,
         coalesce(file_replaced_by, CASE WHEN latest[2] <> file_id THEN latest[1] END) AS successor
    WHERE (successor IS NULL) <> (replaced_by IS NULL)
$$;

COMMENT ON FUNCTION patternmart.unsettled_lines IS
    'The lines of these orders that count and should not, or the reverse, with their right mark.';
