-- A decision tree from dtviz that predicts subscribed (CART, 12 leaves, 4,521 rows).
--   prediction: the predicted class
--   probability: the probability of the predicted class
--   leaf: the id of the node where the row ends, as in dtviz predict --leaf
SELECT *,
  CASE
    -- last campaign = success
    WHEN LOWER(TRIM(CAST(t."last campaign" AS VARCHAR))) = 'success' THEN CASE
      -- month is Mar, Jun, Aug to Oct or Dec
      WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('mar', 'jun', 'aug', 'sep', 'oct', 'dec') THEN 'yes'
      -- month is Jan, Feb, Apr, May, Jul or Nov
      ELSE 'yes'
    END
    -- last campaign ≠ success
    ELSE CASE
      -- contacted by = unknown
      WHEN LOWER(TRIM(CAST(t."contacted by" AS VARCHAR))) = 'unknown' THEN CASE
        -- job is housemaid or retired
        WHEN LOWER(TRIM(CAST(t."job" AS VARCHAR))) IN ('housemaid', 'retired') THEN 'no'
        -- job is none of housemaid, retired
        ELSE CASE
          -- marital status is single or divorced
          WHEN LOWER(TRIM(CAST(t."marital status" AS VARCHAR))) IN ('single', 'divorced') THEN 'no'
          -- marital status = married
          ELSE 'no'
        END
      END
      -- contacted by is cellular or telephone
      ELSE CASE
        -- month is Feb to Apr, Jun, Sep, Oct or Dec
        WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('feb', 'mar', 'apr', 'jun', 'sep', 'oct', 'dec') THEN CASE
          -- month is Mar, Jun, Oct or Dec
          WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('mar', 'jun', 'oct', 'dec') THEN 'no'
          -- month is Feb, Apr or Sep
          ELSE CASE
            -- age > 60
            WHEN CASE WHEN LTRIM(CAST(t."age" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."age" AS DOUBLE PRECISION) END > 60 THEN 'no'
            -- age ≤ 60
            ELSE 'no'
          END
        END
        -- month is Jan, May, Jul, Aug or Nov
        ELSE CASE
          -- age > 60
          WHEN CASE WHEN LTRIM(CAST(t."age" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."age" AS DOUBLE PRECISION) END > 60 THEN 'no'
          -- age ≤ 60
          ELSE CASE
            -- earlier calls > 1
            WHEN CASE WHEN LTRIM(CAST(t."earlier calls" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."earlier calls" AS DOUBLE PRECISION) END > 1 THEN 'no'
            -- earlier calls ≤ 1
            ELSE CASE
              -- personal loan = yes
              WHEN LOWER(TRIM(CAST(t."personal loan" AS VARCHAR))) IN ('yes', 'true', '1', '1.0') THEN 'no'
              -- personal loan = no
              ELSE 'no'
            END
          END
        END
      END
    END
  END AS prediction,
  CASE
    -- last campaign = success
    WHEN LOWER(TRIM(CAST(t."last campaign" AS VARCHAR))) = 'success' THEN CASE
      -- month is Mar, Jun, Aug to Oct or Dec
      WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('mar', 'jun', 'aug', 'sep', 'oct', 'dec') THEN 0.7241379310344828e0
      -- month is Jan, Feb, Apr, May, Jul or Nov
      ELSE 0.5774647887323944e0
    END
    -- last campaign ≠ success
    ELSE CASE
      -- contacted by = unknown
      WHEN LOWER(TRIM(CAST(t."contacted by" AS VARCHAR))) = 'unknown' THEN CASE
        -- job is housemaid or retired
        WHEN LOWER(TRIM(CAST(t."job" AS VARCHAR))) IN ('housemaid', 'retired') THEN 0.8472222222222222e0
        -- job is none of housemaid, retired
        ELSE CASE
          -- marital status is single or divorced
          WHEN LOWER(TRIM(CAST(t."marital status" AS VARCHAR))) IN ('single', 'divorced') THEN 0.941834451901566e0
          -- marital status = married
          ELSE 0.9701120797011208e0
        END
      END
      -- contacted by is cellular or telephone
      ELSE CASE
        -- month is Feb to Apr, Jun, Sep, Oct or Dec
        WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('feb', 'mar', 'apr', 'jun', 'sep', 'oct', 'dec') THEN CASE
          -- month is Mar, Jun, Oct or Dec
          WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('mar', 'jun', 'oct', 'dec') THEN 0.6082474226804123e0
          -- month is Feb, Apr or Sep
          ELSE CASE
            -- age > 60
            WHEN CASE WHEN LTRIM(CAST(t."age" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."age" AS DOUBLE PRECISION) END > 60 THEN 0.6206896551724138e0
            -- age ≤ 60
            ELSE 0.8453815261044176e0
          END
        END
        -- month is Jan, May, Jul, Aug or Nov
        ELSE CASE
          -- age > 60
          WHEN CASE WHEN LTRIM(CAST(t."age" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."age" AS DOUBLE PRECISION) END > 60 THEN 0.7021276595744681e0
          -- age ≤ 60
          ELSE CASE
            -- earlier calls > 1
            WHEN CASE WHEN LTRIM(CAST(t."earlier calls" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."earlier calls" AS DOUBLE PRECISION) END > 1 THEN 0.8581314878892734e0
            -- earlier calls ≤ 1
            ELSE CASE
              -- personal loan = yes
              WHEN LOWER(TRIM(CAST(t."personal loan" AS VARCHAR))) IN ('yes', 'true', '1', '1.0') THEN 0.9456521739130435e0
              -- personal loan = no
              ELSE 0.9161094224924012e0
            END
          END
        END
      END
    END
  END AS probability,
  CASE
    -- last campaign = success
    WHEN LOWER(TRIM(CAST(t."last campaign" AS VARCHAR))) = 'success' THEN CASE
      -- month is Mar, Jun, Aug to Oct or Dec
      WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('mar', 'jun', 'aug', 'sep', 'oct', 'dec') THEN 22
      -- month is Jan, Feb, Apr, May, Jul or Nov
      ELSE 21
    END
    -- last campaign ≠ success
    ELSE CASE
      -- contacted by = unknown
      WHEN LOWER(TRIM(CAST(t."contacted by" AS VARCHAR))) = 'unknown' THEN CASE
        -- job is housemaid or retired
        WHEN LOWER(TRIM(CAST(t."job" AS VARCHAR))) IN ('housemaid', 'retired') THEN 19
        -- job is none of housemaid, retired
        ELSE CASE
          -- marital status is single or divorced
          WHEN LOWER(TRIM(CAST(t."marital status" AS VARCHAR))) IN ('single', 'divorced') THEN 18
          -- marital status = married
          ELSE 17
        END
      END
      -- contacted by is cellular or telephone
      ELSE CASE
        -- month is Feb to Apr, Jun, Sep, Oct or Dec
        WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('feb', 'mar', 'apr', 'jun', 'sep', 'oct', 'dec') THEN CASE
          -- month is Mar, Jun, Oct or Dec
          WHEN LOWER(TRIM(CAST(t."month" AS VARCHAR))) IN ('mar', 'jun', 'oct', 'dec') THEN 14
          -- month is Feb, Apr or Sep
          ELSE CASE
            -- age > 60
            WHEN CASE WHEN LTRIM(CAST(t."age" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."age" AS DOUBLE PRECISION) END > 60 THEN 13
            -- age ≤ 60
            ELSE 12
          END
        END
        -- month is Jan, May, Jul, Aug or Nov
        ELSE CASE
          -- age > 60
          WHEN CASE WHEN LTRIM(CAST(t."age" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."age" AS DOUBLE PRECISION) END > 60 THEN 9
          -- age ≤ 60
          ELSE CASE
            -- earlier calls > 1
            WHEN CASE WHEN LTRIM(CAST(t."earlier calls" AS VARCHAR), ' +-.') BETWEEN '0' AND '9z' THEN CAST(t."earlier calls" AS DOUBLE PRECISION) END > 1 THEN 8
            -- earlier calls ≤ 1
            ELSE CASE
              -- personal loan = yes
              WHEN LOWER(TRIM(CAST(t."personal loan" AS VARCHAR))) IN ('yes', 'true', '1', '1.0') THEN 7
              -- personal loan = no
              ELSE 6
            END
          END
        END
      END
    END
  END AS leaf
FROM "data" t
