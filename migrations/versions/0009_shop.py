"""Shop data: order lines, catalog rows and profiles as loaded, and what pulls remember.

Every version of a row stays until its import is undone, so taking back a correction needs no copy
of what it replaced. `source_key` is the row's key in the database that it was pulled from.
"""

from alembic import op

revision = "0009_shop"
down_revision = "0008_web"


def upgrade() -> None:
    op.execute("""
CREATE TABLE patternmart.loaded_orders (
    ordered_at  timestamptz NOT NULL,
    import_id   integer NOT NULL,
    order_id    text COLLATE "C" NOT NULL,
    line        text COLLATE "C",
    product_id  text COLLATE "C" NOT NULL,
    customer_id text COLLATE "C",
    quantity    numeric NOT NULL,
    unit_price  numeric,
    amount      numeric,
    currency    text COLLATE "C",
    country     text COLLATE "C",
    source_key  text COLLATE "C",
    replaced_by integer,
    stays_guest boolean NOT NULL DEFAULT false
);
CREATE INDEX loaded_orders_by_order ON patternmart.loaded_orders (order_id, import_id);
CREATE INDEX loaded_orders_by_time ON patternmart.loaded_orders (ordered_at);
CREATE INDEX loaded_orders_by_customer ON patternmart.loaded_orders (customer_id);
CREATE INDEX loaded_orders_by_import ON patternmart.loaded_orders USING brin (import_id)
    WITH (autosummarize);
CREATE INDEX loaded_orders_by_successor ON patternmart.loaded_orders (replaced_by)
    WHERE replaced_by IS NOT NULL;
COMMENT ON TABLE patternmart.loaded_orders IS
    'Order lines as loaded or pulled. The view order_lines shows those that count.';
COMMENT ON COLUMN patternmart.loaded_orders.replaced_by IS 'The import that ended its counting.';

CREATE TABLE patternmart.loaded_catalog (
    position   bigint GENERATED ALWAYS AS IDENTITY (CACHE 100),
    import_id  integer NOT NULL,
    is_primary boolean,
    product_id text COLLATE "C" NOT NULL,
    name       text,
    category   text COLLATE "C",
    source_key text COLLATE "C"
);
CREATE INDEX loaded_catalog_by_product ON patternmart.loaded_catalog (product_id);
COMMENT ON TABLE patternmart.loaded_catalog IS 'Catalog rows as loaded or pulled.';

CREATE TABLE patternmart.loaded_profiles (
    position    bigint GENERATED ALWAYS AS IDENTITY (CACHE 100),
    import_id   integer NOT NULL,
    customer_id text COLLATE "C" NOT NULL,
    attributes  jsonb NOT NULL,
    source_key  text COLLATE "C"
);
CREATE INDEX loaded_profiles_by_customer ON patternmart.loaded_profiles (customer_id);
COMMENT ON TABLE patternmart.loaded_profiles IS
    'Profile rows as loaded or pulled. A null attribute clears an earlier value.';

CREATE TABLE patternmart.products (
    product_id text COLLATE "C" PRIMARY KEY,
    name       text,
    category   text COLLATE "C"
);
COMMENT ON TABLE patternmart.products IS 'The catalog as of the last run: one row a product.';
COMMENT ON COLUMN patternmart.products.product_id IS 'As order lines name it.';
COMMENT ON COLUMN patternmart.products.name IS 'The latest that was given.';
COMMENT ON COLUMN patternmart.products.category IS 'Its one primary category, as a path.';

CREATE TYPE patternmart.sale AS (
    ordered_at  timestamptz,
    order_id    text COLLATE "C",
    line        text COLLATE "C",
    product_id  text COLLATE "C",
    name        text,
    category    text COLLATE "C",
    customer_id text COLLATE "C",
    currency    text COLLATE "C",
    quantity    numeric,
    amount      numeric
);
COMMENT ON TYPE patternmart.sale IS 'An order line, as the rows behind a report show it.';

-- No unique key and no watermark, for the reasons given at input_queue.
CREATE TABLE patternmart.shop_changes (
    kind text NOT NULL,
    key  text COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
COMMENT ON TABLE patternmart.shop_changes IS
    'Ids of the orders, and of the catalog''s products, that changed since a run last took them.';

CREATE TABLE patternmart.pull_cursors (
    source          text COLLATE "C" PRIMARY KEY,
    kind            text NOT NULL,
    key_columns     text[] NOT NULL,
    origin          text NOT NULL,
    reading         text NOT NULL,
    first_import_id integer REFERENCES patternmart.imports,
    pulled_to       timestamptz,
    compared_at     timestamptz
);
COMMENT ON TABLE patternmart.pull_cursors IS 'How far each source has been pulled.';
COMMENT ON COLUMN patternmart.pull_cursors.origin IS
    'A digest of the settings by which a source is known under another name.';
COMMENT ON COLUMN patternmart.pull_cursors.reading IS
    'A digest of the settings that decide what a source''s row means.';
COMMENT ON COLUMN patternmart.pull_cursors.pulled_to IS
    'The latest last-modified time stored, other than those in the future.';
COMMENT ON COLUMN patternmart.pull_cursors.compared_at IS 'When all keys were last compared.';

CREATE TABLE patternmart.pulled_rows (
    digest     uuid NOT NULL,
    import_id  integer NOT NULL,
    source     text COLLATE "C" NOT NULL,
    source_key text COLLATE "C" NOT NULL,
    modified   text COLLATE "C" NOT NULL,
    owner_id   text COLLATE "C",
    PRIMARY KEY (source, source_key)
);
COMMENT ON TABLE patternmart.pulled_rows IS 'The version last pulled of each row of a source.';
COMMENT ON COLUMN patternmart.pulled_rows.owner_id IS
    'The order, product, customer or audience under which it is stored. Null if it was rejected.';

CREATE TABLE patternmart.compared_keys (
    source_key text COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
COMMENT ON TABLE patternmart.compared_keys IS 'The keys that the comparison under way has met.';
""")
