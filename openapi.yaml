openapi: 3.1.0
info:
  title: truemap
  summary: A REST service that projects embeddings and measures how far each plot can be trusted
  version: 0.2.0
paths:
  /v1/sets:
    get:
      tags:
      - Sets
      summary: List Sets
      description: List the sets by name.
      operationId: list_sets
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The `next_cursor` of the page before.
          title: Cursor
        description: The `next_cursor` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most entries on the page.
          default: 100
          title: Limit
        description: The most entries on the page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SetPage'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sets/{name}:
    put:
      tags:
      - Sets
      summary: Put Set
      description: Create a set, or replace all its rows. It keeps its metric and its model, unless others are given.
      operationId: put_set
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SetChange'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              description: All the rows of a set.
              examples:
              - ids:
                - a
                - b
                - c
                - d
                labels:
                - cup
                - cup
                - bed
                - bed
                vectors:
                - - 0.0
                  - 0.1
                  - 0.9
                - - 0.1
                  - 0.0
                  - 1.0
                - - 0.9
                  - 0.2
                  - 0.1
                - - 1.0
                  - 0.1
                  - 0.0
              properties:
                ids:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                    type: array
                  - type: 'null'
                  description: One distinct id for each row, kept as text. Without them, ids count up from 0.
                  title: Ids
                labels:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                      - type: 'null'
                    type: array
                  - type: 'null'
                  description: A class for each row, kept as text, or null.
                  title: Labels
                metric:
                  anyOf:
                  - enum:
                    - euclidean
                    - cosine
                    type: string
                  - type: 'null'
                  description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to
                    `euclidean`.'
                  title: Metric
                recipe:
                  anyOf:
                  - $ref: '#/components/schemas/Recipe'
                  - type: 'null'
                  description: For vectors of meshes, how they were made.
                model:
                  anyOf:
                  - maxLength: 256
                    minLength: 1
                    pattern: ^[^\x00-\x1f]*$
                    type: string
                  - type: 'null'
                  description: Your name for the model that made the vectors. Vectors of different models are never
                    compared.
                  title: Model
                other_columns:
                  anyOf:
                  - additionalProperties:
                      items: {}
                      type: array
                    type: object
                  - type: 'null'
                  description: 'More about each row, such as its text or its date: a list for each column.'
                  title: Other Columns
                vectors:
                  description: One list of finite numbers for each row, all of one length.
                  items:
                    items:
                      type: number
                    type: array
                  title: Vectors
                  type: array
                ids_from:
                  anyOf:
                  - maxLength: 128
                    pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
                    type: string
                  - type: 'null'
                  description: The set that these rows are a copy of. If they come without ids, they take its ids
                    in its order.
                  title: Ids From
              required:
              - vectors
              title: Replacement
              type: object
          multipart/form-data:
            schema:
              type: object
              description: Any other field of the JSON body can be a further part, or a query parameter.
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: 'A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.'
                  example: ''
                metadata:
                  type: string
                  format: binary
                  description: Ids and labels, as in the metadata of TensorBoard's Projector.
                  example: ''
                id_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of ids, or false if there is none. The default is `id`, a saved index
                    or a key column.
                  title: Id Column
                  example: ''
                label_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of labels, or false if there is none. The default is one named `label`
                    or `class`.
                  title: Label Column
                  example: ''
                vector_columns:
                  anyOf:
                  - type: string
                  - items:
                      type: string
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: One column of lists, or a column for each dimension. `first:last` stands for a run
                    of columns.
                  title: Vector Columns
                  example: ''
                keep_columns:
                  anyOf:
                  - const: false
                    type: boolean
                  - type: string
                  - items:
                      type: string
                    type: array
                  - type: 'null'
                  description: The other columns to store with the rows, or false for none. The default is all that
                    fit.
                  title: Keep Columns
                  example: ''
                sheet:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The sheet of a workbook that has several with numbers.
                  title: Sheet
                  example: ''
                header:
                  anyOf:
                  - type: boolean
                  - type: 'null'
                  description: Whether a row names the columns, for a file that leaves this unclear.
                  title: Header
                  example: ''
                delimiter:
                  anyOf:
                  - enum:
                    - ','
                    - ;
                    - "\t"
                    - '|'
                    - ' '
                    type: string
                  - type: 'null'
                  description: What separates the cells, for a file that leaves this unclear.
                  title: Delimiter
                  example: ''
                encoding:
                  anyOf:
                  - maxLength: 32
                    pattern: ^[\w-]+$
                    type: string
                  - type: 'null'
                  description: The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`.
                  title: Encoding
                  example: ''
    get:
      tags:
      - Sets
      summary: Describe Set
      description: Describe a set.
      operationId: describe_set
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SetInfo'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - Sets
      summary: Delete Set
      description: Delete a set with its meshes. Jobs that have been accepted still see it as it was.
      operationId: delete_set
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      responses:
        '204':
          description: Successful Response
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sets/{name}/vectors:
    post:
      tags:
      - Sets
      summary: Append Rows
      description: 'Add rows, creating the set if need be.


        A known id with the same content changes nothing. With other content it is a 409, and no row is added.

        `from_check` adds the rows that a check kept: once, and with a 409 if the set has changed since the check.'
      operationId: append_rows
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: on_conflict
        in: query
        required: false
        schema:
          enum:
          - error
          - replace
          type: string
          description: '`replace` overwrites a row whose id is known and whose content differs.'
          default: error
          title: On Conflict
        description: '`replace` overwrites a row whose id is known and whose content differs.'
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SetChange'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
              - $ref: '#/components/schemas/Rows'
              - $ref: '#/components/schemas/FromCheck'
          multipart/form-data:
            schema:
              type: object
              description: Any other field of the JSON body can be a further part, or a query parameter.
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: 'A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.'
                  example: ''
                metadata:
                  type: string
                  format: binary
                  description: Ids and labels, as in the metadata of TensorBoard's Projector.
                  example: ''
                id_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of ids, or false if there is none. The default is `id`, a saved index
                    or a key column.
                  title: Id Column
                  example: ''
                label_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of labels, or false if there is none. The default is one named `label`
                    or `class`.
                  title: Label Column
                  example: ''
                vector_columns:
                  anyOf:
                  - type: string
                  - items:
                      type: string
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: One column of lists, or a column for each dimension. `first:last` stands for a run
                    of columns.
                  title: Vector Columns
                  example: ''
                keep_columns:
                  anyOf:
                  - const: false
                    type: boolean
                  - type: string
                  - items:
                      type: string
                    type: array
                  - type: 'null'
                  description: The other columns to store with the rows, or false for none. The default is all that
                    fit.
                  title: Keep Columns
                  example: ''
                sheet:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The sheet of a workbook that has several with numbers.
                  title: Sheet
                  example: ''
                header:
                  anyOf:
                  - type: boolean
                  - type: 'null'
                  description: Whether a row names the columns, for a file that leaves this unclear.
                  title: Header
                  example: ''
                delimiter:
                  anyOf:
                  - enum:
                    - ','
                    - ;
                    - "\t"
                    - '|'
                    - ' '
                    type: string
                  - type: 'null'
                  description: What separates the cells, for a file that leaves this unclear.
                  title: Delimiter
                  example: ''
                encoding:
                  anyOf:
                  - maxLength: 32
                    pattern: ^[\w-]+$
                    type: string
                  - type: 'null'
                  description: The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`.
                  title: Encoding
                  example: ''
    get:
      tags:
      - Sets
      summary: Read Rows
      description: 'Read the rows exactly as they were sent. Each format can be sent back as it is.


        A CSV has no place for the metric, the model or the recipe.'
      operationId: read_rows
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - npz
          - csv
          - parquet
          type: string
          description: The format.
          default: json
          title: Format
        description: The format.
      - name: texts
        in: query
        required: false
        schema:
          enum:
          - arrays
          - json
          type: string
          description: For `npz`. An array pads each text to the length of the longest. With `json`, the ids are
            the JSON list `ids.json` instead, and so are the other texts.
          default: arrays
          title: Texts
        description: For `npz`. An array pads each text to the length of the longest. With `json`, the ids are the
          JSON list `ids.json` instead, and so are the other texts.
      responses:
        '200':
          description: The file.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rows'
            application/octet-stream:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - Sets
      summary: Delete Rows
      description: Delete rows by id. Ids that the set does not have are passed over.
      operationId: delete_rows
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: id
        in: query
        required: true
        schema:
          type: array
          items:
            type: string
          description: An id to delete. Repeat it for several.
          title: Id
        description: An id to delete. Repeat it for several.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SetChange'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sets/{name}/meshes:
    post:
      tags:
      - Meshes
      summary: Embed Meshes
      description: 'Embed meshes into a set, creating it if need be.


        A row''s id is the file''s name, or its path in the archive. A bad file fails alone.

        The JSON body `from_check` embeds the meshes that a check kept, and adds them to its catalogue.'
      operationId: embed_meshes
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: model
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - facebook/dinov2-base
            - facebook/dinov2-small
            type: string
          - type: 'null'
          description: The encoder.
          title: Model
        description: The encoder.
      - name: pose
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - canonical
            - upright
            type: string
          - type: 'null'
          description: '`canonical` (the default) finds copies however they are turned; `upright` keeps meshes as
            stored.'
          title: Pose
        description: '`canonical` (the default) finds copies however they are turned; `upright` keeps meshes as
          stored.'
      - name: up_axis
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - x
            - y
            - z
            type: string
          - type: 'null'
          description: With `pose=upright`, the axis that points up in the files. The default is z.
          title: Up Axis
        description: With `pose=upright`, the axis that points up in the files. The default is z.
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: Encode through `transformers` in float32, which is several times slower.
          title: Reference
        description: Encode through `transformers` in float32, which is several times slower.
      - name: on_conflict
        in: query
        required: false
        schema:
          enum:
          - error
          - replace
          type: string
          description: '`replace` overwrites a row whose id is known and whose content differs.'
          default: error
          title: On Conflict
        description: '`replace` overwrites a row whose id is known and whose content differs.'
      - name: id_prefix
        in: query
        required: false
        schema:
          type: string
          maxLength: 256
          description: Put before every id, to tell one batch's `model.glb` from another's.
          default: ''
          title: Id Prefix
        description: Put before every id, to tell one batch's `model.glb` from another's.
      - name: encode
        in: query
        required: false
        schema:
          type: boolean
          description: False stores the files and runs no encoder. Such a set has no vectors, and can only be checked.
          default: true
          title: Encode
        description: False stores the files and runs no encoder. Such a set has no vectors, and can only be checked.
      - name: job_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The job's name. The default is its files' or sets'.
          title: Job Name
        description: The job's name. The default is its files' or sets'.
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '201':
          description: The job ended within the wait.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job goes on. `Location` is where to ask for it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              description: The rows that a check kept, to be added to the catalogue that it ran against.
              examples:
              - from_check: 0194269c7d2a3f6b8e1c5a90d4b7e213
              properties:
                from_check:
                  description: The check's job id.
                  title: From Check
                  type: string
              required:
              - from_check
              title: FromCheck
              type: object
          multipart/form-data:
            schema:
              type: object
              required:
              - files
              properties:
                files:
                  type: array
                  items:
                    type: string
                    format: binary
                  description: OFF, OBJ, STL, PLY, glTF, GLB, Draco, 3MF or COLLADA files, the files that a glTF
                    or OBJ file names, or zip or tar archives of them.
                  example: []
                names:
                  type: array
                  items:
                    type: string
                  description: One for each file, in place of its filename, which HTTP libraries may alter.
                  example: []
                labels:
                  type: array
                  items:
                    type: string
                  description: One label for each file, or one for all. The default is the file's folder.
                  example: []
  /v1/sets/{name}/failed:
    delete:
      tags:
      - Meshes
      summary: Forget Failures
      description: Empty the set's list of failed meshes, which keeps a check from passing. No row changes.
      operationId: forget_failures
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SetChange'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sets/{name}/renders.png:
    get:
      tags:
      - Meshes
      summary: Read Renders
      description: The eight views that the encoder saw of one mesh, in two rows of four.
      operationId: read_renders
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: id
        in: query
        required: true
        schema:
          type: string
          description: The mesh's id.
          title: Id
        description: The mesh's id.
      responses:
        '200':
          description: The file.
          content:
            image/png:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sets/{name}/gallery.png:
    get:
      tags:
      - Meshes
      summary: Read Gallery
      description: One view each of several meshes, captioned with their labels.
      operationId: read_gallery
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: id
        in: query
        required: true
        schema:
          type: array
          items:
            type: string
          maxItems: 40
          description: A mesh's id. Repeat it for several.
          title: Id
        description: A mesh's id. Repeat it for several.
      responses:
        '200':
          description: The file.
          content:
            image/png:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/methods:
    get:
      tags:
      - Reports
      summary: List Methods
      description: The projection methods, with the options that each can sweep.
      operationId: list_methods
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/MethodInfo'
                type: array
                title: Response List Methods
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projections:
    post:
      tags:
      - Reports
      summary: Create Projection
      description: Draw one layout and score it.
      operationId: create_projection
      parameters:
      - name: job_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The job's name. The default is its files' or sets'.
          title: Job Name
        description: The job's name. The default is its files' or sets'.
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '201':
          description: The job ended within the wait.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job goes on. `Location` is where to ask for it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              discriminator:
                mapping:
                  pca: '#/components/schemas/PcaRequest'
                  sammon: '#/components/schemas/SammonRequest'
                  tsne: '#/components/schemas/TsneRequest'
                  umap: '#/components/schemas/UmapRequest'
                propertyName: method
              oneOf:
              - $ref: '#/components/schemas/PcaRequest'
              - $ref: '#/components/schemas/TsneRequest'
              - $ref: '#/components/schemas/UmapRequest'
              - $ref: '#/components/schemas/SammonRequest'
          multipart/form-data:
            schema:
              type: object
              description: Any other field of the JSON body can be a further part, or a query parameter.
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: 'A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.'
                  example: ''
                metadata:
                  type: string
                  format: binary
                  description: Ids and labels, as in the metadata of TensorBoard's Projector.
                  example: ''
                id_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of ids, or false if there is none. The default is `id`, a saved index
                    or a key column.
                  title: Id Column
                  example: ''
                label_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of labels, or false if there is none. The default is one named `label`
                    or `class`.
                  title: Label Column
                  example: ''
                vector_columns:
                  anyOf:
                  - type: string
                  - items:
                      type: string
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: One column of lists, or a column for each dimension. `first:last` stands for a run
                    of columns.
                  title: Vector Columns
                  example: ''
                keep_columns:
                  anyOf:
                  - const: false
                    type: boolean
                  - type: string
                  - items:
                      type: string
                    type: array
                  - type: 'null'
                  description: The other columns to store with the rows, or false for none. The default is all that
                    fit.
                  title: Keep Columns
                  example: ''
                sheet:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The sheet of a workbook that has several with numbers.
                  title: Sheet
                  example: ''
                header:
                  anyOf:
                  - type: boolean
                  - type: 'null'
                  description: Whether a row names the columns, for a file that leaves this unclear.
                  title: Header
                  example: ''
                delimiter:
                  anyOf:
                  - enum:
                    - ','
                    - ;
                    - "\t"
                    - '|'
                    - ' '
                    type: string
                  - type: 'null'
                  description: What separates the cells, for a file that leaves this unclear.
                  title: Delimiter
                  example: ''
                encoding:
                  anyOf:
                  - maxLength: 32
                    pattern: ^[\w-]+$
                    type: string
                  - type: 'null'
                  description: The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`.
                  title: Encoding
                  example: ''
  /v1/reports:
    post:
      tags:
      - Reports
      summary: Create Report
      description: Draw several layouts, score them and any made elsewhere, and measure their seed drift.
      operationId: create_report
      parameters:
      - name: job_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The job's name. The default is its files' or sets'.
          title: Job Name
        description: The job's name. The default is its files' or sets'.
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '201':
          description: The job ended within the wait.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job goes on. `Location` is where to ask for it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              description: Several layouts of one set of vectors, with their scores and seed drift.
              examples:
              - projections:
                - method: pca
                - method: tsne
                seeds: 5
                set: chairs
              properties:
                ids:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                    type: array
                  - type: 'null'
                  description: One distinct id for each row, kept as text. Without them, ids count up from 0.
                  title: Ids
                labels:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                      - type: 'null'
                    type: array
                  - type: 'null'
                  description: A class for each row, kept as text, or null.
                  title: Labels
                metric:
                  anyOf:
                  - enum:
                    - euclidean
                    - cosine
                    type: string
                  - type: 'null'
                  description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to
                    `euclidean`.'
                  title: Metric
                recipe:
                  anyOf:
                  - $ref: '#/components/schemas/Recipe'
                  - type: 'null'
                  description: For vectors of meshes, how they were made.
                model:
                  anyOf:
                  - maxLength: 256
                    minLength: 1
                    pattern: ^[^\x00-\x1f]*$
                    type: string
                  - type: 'null'
                  description: Your name for the model that made the vectors. Vectors of different models are never
                    compared.
                  title: Model
                other_columns:
                  anyOf:
                  - additionalProperties:
                      items: {}
                      type: array
                    type: object
                  - type: 'null'
                  description: 'More about each row, such as its text or its date: a list for each column.'
                  title: Other Columns
                set:
                  anyOf:
                  - maxLength: 128
                    pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
                    type: string
                  - type: 'null'
                  description: The name of a stored set.
                  title: Set
                vectors:
                  anyOf:
                  - items:
                      items:
                        type: number
                      type: array
                    type: array
                  - type: 'null'
                  description: Vectors for this job alone, in place of `set`.
                  title: Vectors
                k:
                  anyOf:
                  - maximum: 5000
                    minimum: 1
                    type: integer
                  - items:
                      maximum: 5000
                      minimum: 1
                      type: integer
                    maxItems: 100
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: Neighbourhood sizes, each below n / 2. The default is 5, 10, 20, 50 and 100, as far
                    as n allows.
                  title: K
                pairs:
                  default: 200000
                  description: The correlations use all pairs if there are at most this many, and else this many
                    seeded ones.
                  maximum: 20000000
                  minimum: 100
                  title: Pairs
                  type: integer
                exact:
                  default: false
                  description: Score every row's neighbours even above 20,000 rows, where a sample is the default.
                  title: Exact
                  type: boolean
                coordinates:
                  default: true
                  description: False leaves the coordinates out of the result.
                  title: Coordinates
                  type: boolean
                focus:
                  description: Two or more labels whose separability to measure, in the original space and in each
                    layout.
                  items:
                    type: string
                  maxItems: 20
                  title: Focus
                  type: array
                projections:
                  default:
                  - method: pca
                    seed: 0
                    n_components: 2
                    drift_start: random
                  - method: tsne
                    seed: 0
                    n_components: 2
                    init: pca
                    early_exaggeration: 12.0
                    learning_rate: auto
                    reference: false
                    drift_start: random
                  - method: umap
                    seed: 0
                    n_components: 2
                    min_dist: 0.1
                    reference: false
                    drift_start: random
                  - method: sammon
                    seed: 0
                    n_components: 2
                    init: pca
                    max_iter: 500
                    tol: 5.0e-05
                    drift_start: random
                  description: Methods with their options, and layouts made elsewhere. The default is every method.
                  items:
                    oneOf:
                    - $ref: '#/components/schemas/PcaEntry'
                    - $ref: '#/components/schemas/TsneEntry'
                    - $ref: '#/components/schemas/UmapEntry'
                    - $ref: '#/components/schemas/SammonEntry'
                    - $ref: '#/components/schemas/CoordinatesEntry'
                    - $ref: '#/components/schemas/SetEntry'
                  maxItems: 50
                  minItems: 1
                  title: Projections
                  type: array
                seeds:
                  default: 5
                  description: Runs for seed drift, the drawn one included. 1 skips drift.
                  maximum: 50
                  minimum: 1
                  title: Seeds
                  type: integer
                baseline:
                  default: true
                  description: Also score a random projection.
                  title: Baseline
                  type: boolean
                data:
                  default: true
                  description: 'Also diagnose the vectors themselves: their health, outliers and labels.'
                  title: Data
                  type: boolean
              title: ReportRequest
              type: object
          multipart/form-data:
            schema:
              type: object
              description: Any other field of the JSON body can be a further part, or a query parameter.
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: 'A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.'
                  example: ''
                metadata:
                  type: string
                  format: binary
                  description: Ids and labels, as in the metadata of TensorBoard's Projector.
                  example: ''
                id_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of ids, or false if there is none. The default is `id`, a saved index
                    or a key column.
                  title: Id Column
                  example: ''
                label_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of labels, or false if there is none. The default is one named `label`
                    or `class`.
                  title: Label Column
                  example: ''
                vector_columns:
                  anyOf:
                  - type: string
                  - items:
                      type: string
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: One column of lists, or a column for each dimension. `first:last` stands for a run
                    of columns.
                  title: Vector Columns
                  example: ''
                keep_columns:
                  anyOf:
                  - const: false
                    type: boolean
                  - type: string
                  - items:
                      type: string
                    type: array
                  - type: 'null'
                  description: The other columns to store with the rows, or false for none. The default is all that
                    fit.
                  title: Keep Columns
                  example: ''
                sheet:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The sheet of a workbook that has several with numbers.
                  title: Sheet
                  example: ''
                header:
                  anyOf:
                  - type: boolean
                  - type: 'null'
                  description: Whether a row names the columns, for a file that leaves this unclear.
                  title: Header
                  example: ''
                delimiter:
                  anyOf:
                  - enum:
                    - ','
                    - ;
                    - "\t"
                    - '|'
                    - ' '
                    type: string
                  - type: 'null'
                  description: What separates the cells, for a file that leaves this unclear.
                  title: Delimiter
                  example: ''
                encoding:
                  anyOf:
                  - maxLength: 32
                    pattern: ^[\w-]+$
                    type: string
                  - type: 'null'
                  description: The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`.
                  title: Encoding
                  example: ''
  /v1/jobs/{job_id}/projections/{name}:
    get:
      tags:
      - Reports
      summary: Read Layout
      description: A layout's ids, labels, coordinates and per-point scores, which rows outside a sample lack.
      operationId: read_layout
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: name
        in: path
        required: true
        schema:
          type: string
          description: The layout's name.
          title: Name
        description: The layout's name.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - npz
          - csv
          - parquet
          type: string
          description: The format.
          default: npz
          title: Format
        description: The format.
      - name: show
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Other columns to include. Repeat it, or put commas between them.
          title: Show
        description: Other columns to include. Repeat it, or put commas between them.
      - name: texts
        in: query
        required: false
        schema:
          enum:
          - arrays
          - json
          type: string
          description: For `npz`. An array pads each text to the length of the longest. With `json`, the ids are
            the JSON list `ids.json` instead, and so are the other texts.
          default: arrays
          title: Texts
        description: For `npz`. An array pads each text to the length of the longest. With `json`, the ids are the
          JSON list `ids.json` instead, and so are the other texts.
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/pairs:
    get:
      tags:
      - Reports
      summary: Read Pairs
      description: 'An .npz of 1,000 seeded pairs: their ids, and their distances in the original and in each layout.'
      operationId: read_pairs
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/figures/{name}.{file_format}:
    get:
      tags:
      - Reports
      summary: Read Figure
      description: Draw one of a report's figures.
      operationId: read_figure
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: name
        in: path
        required: true
        schema:
          enum:
          - layouts
          - scores
          - focus
          - drift
          - distances
          - stress
          type: string
          description: The figure.
          title: Name
        description: The figure.
      - name: file_format
        in: path
        required: true
        schema:
          enum:
          - png
          - svg
          type: string
          description: The format.
          title: File Format
        description: The format.
      - name: color
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - class
            - group
            type: string
          - type: 'null'
          description: For `layouts`. By default `class` if there are labels, and else the real `group`.
          title: Color
        description: For `layouts`. By default `class` if there are labels, and else the real `group`.
      - name: layout
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: For `layouts`. It draws only the layout of this name, as a slide.
          title: Layout
        description: For `layouts`. It draws only the layout of this name, as a slide.
      responses:
        '200':
          description: The file.
          content:
            image/png:
              schema:
                type: string
                format: binary
            image/svg+xml:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/projections/{name}/points:
    get:
      tags:
      - Reports
      summary: Read Point
      description: One row's scores in a layout, with its true, false and missed neighbours.
      operationId: read_point
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: name
        in: path
        required: true
        schema:
          type: string
          description: The layout's name.
          title: Name
        description: The layout's name.
      - name: id
        in: query
        required: true
        schema:
          type: string
          description: The row's id.
          title: Id
        description: The row's id.
      - name: k
        in: query
        required: false
        schema:
          anyOf:
          - type: integer
            maximum: 1000
            minimum: 1
          - type: 'null'
          description: The neighbourhood size; by default 10.
          title: K
        description: The neighbourhood size; by default 10.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Point'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/projections/{name}/placements:
    post:
      tags:
      - Reports
      summary: Place Points
      description: Place new vectors on a layout, each with a measure of how well it fits. The layout does not change.
      operationId: place_points
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: name
        in: path
        required: true
        schema:
          type: string
          description: The layout's name.
          title: Name
        description: The layout's name.
      - name: job_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The job's name. The default is its files' or sets'.
          title: Job Name
        description: The job's name. The default is its files' or sets'.
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '201':
          description: The job ended within the wait.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job goes on. `Location` is where to ask for it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              description: Vectors to place on a finished layout, under that layout's metric. At most 50,000 at
                a time.
              examples:
              - ids:
                - new
                vectors:
                - - 0.1
                  - 0.1
                  - 0.9
              properties:
                ids:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                    type: array
                  - type: 'null'
                  description: One distinct id for each row, kept as text. Without them, ids count up from 0.
                  title: Ids
                labels:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                      - type: 'null'
                    type: array
                  - type: 'null'
                  description: A class for each row, kept as text, or null.
                  title: Labels
                metric:
                  anyOf:
                  - enum:
                    - euclidean
                    - cosine
                    type: string
                  - type: 'null'
                  description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to
                    `euclidean`.'
                  title: Metric
                recipe:
                  anyOf:
                  - $ref: '#/components/schemas/Recipe'
                  - type: 'null'
                  description: For vectors of meshes, how they were made.
                model:
                  anyOf:
                  - maxLength: 256
                    minLength: 1
                    pattern: ^[^\x00-\x1f]*$
                    type: string
                  - type: 'null'
                  description: Your name for the model that made the vectors. Vectors of different models are never
                    compared.
                  title: Model
                other_columns:
                  anyOf:
                  - additionalProperties:
                      items: {}
                      type: array
                    type: object
                  - type: 'null'
                  description: 'More about each row, such as its text or its date: a list for each column.'
                  title: Other Columns
                set:
                  anyOf:
                  - maxLength: 128
                    pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
                    type: string
                  - type: 'null'
                  description: The name of a stored set.
                  title: Set
                vectors:
                  anyOf:
                  - items:
                      items:
                        type: number
                      type: array
                    type: array
                  - type: 'null'
                  description: Vectors for this job alone, in place of `set`.
                  title: Vectors
              title: PlacementRequest
              type: object
          multipart/form-data:
            schema:
              type: object
              description: Any other field of the JSON body can be a further part, or a query parameter.
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: 'A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.'
                  example: ''
                metadata:
                  type: string
                  format: binary
                  description: Ids and labels, as in the metadata of TensorBoard's Projector.
                  example: ''
                id_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of ids, or false if there is none. The default is `id`, a saved index
                    or a key column.
                  title: Id Column
                  example: ''
                label_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of labels, or false if there is none. The default is one named `label`
                    or `class`.
                  title: Label Column
                  example: ''
                vector_columns:
                  anyOf:
                  - type: string
                  - items:
                      type: string
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: One column of lists, or a column for each dimension. `first:last` stands for a run
                    of columns.
                  title: Vector Columns
                  example: ''
                keep_columns:
                  anyOf:
                  - const: false
                    type: boolean
                  - type: string
                  - items:
                      type: string
                    type: array
                  - type: 'null'
                  description: The other columns to store with the rows, or false for none. The default is all that
                    fit.
                  title: Keep Columns
                  example: ''
                sheet:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The sheet of a workbook that has several with numbers.
                  title: Sheet
                  example: ''
                header:
                  anyOf:
                  - type: boolean
                  - type: 'null'
                  description: Whether a row names the columns, for a file that leaves this unclear.
                  title: Header
                  example: ''
                delimiter:
                  anyOf:
                  - enum:
                    - ','
                    - ;
                    - "\t"
                    - '|'
                    - ' '
                    type: string
                  - type: 'null'
                  description: What separates the cells, for a file that leaves this unclear.
                  title: Delimiter
                  example: ''
                encoding:
                  anyOf:
                  - maxLength: 32
                    pattern: ^[\w-]+$
                    type: string
                  - type: 'null'
                  description: The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`.
                  title: Encoding
                  example: ''
  /v1/checks:
    post:
      tags:
      - Checks
      summary: Create Check
      description: Find a batch's duplicates and leaks, audit a copy of it, and judge it by rules.
      operationId: create_check
      parameters:
      - name: job_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The job's name. The default is its files' or sets'.
          title: Job Name
        description: The job's name. The default is its files' or sets'.
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '201':
          description: The job ended within the wait.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job goes on. `Location` is where to ask for it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              description: A batch to check for duplicates and leaks, and the rules that it must meet.
              examples:
              - against: catalog
                min_similarity: 0.98
                require:
                  duplicate_rate:
                    max: 0.01
                set: incoming
              properties:
                ids:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                    type: array
                  - type: 'null'
                  description: One distinct id for each row, kept as text. Without them, ids count up from 0.
                  title: Ids
                labels:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                      - type: 'null'
                    type: array
                  - type: 'null'
                  description: A class for each row, kept as text, or null.
                  title: Labels
                metric:
                  anyOf:
                  - enum:
                    - euclidean
                    - cosine
                    type: string
                  - type: 'null'
                  description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to
                    `euclidean`.'
                  title: Metric
                recipe:
                  anyOf:
                  - $ref: '#/components/schemas/Recipe'
                  - type: 'null'
                  description: For vectors of meshes, how they were made.
                model:
                  anyOf:
                  - maxLength: 256
                    minLength: 1
                    pattern: ^[^\x00-\x1f]*$
                    type: string
                  - type: 'null'
                  description: Your name for the model that made the vectors. Vectors of different models are never
                    compared.
                  title: Model
                other_columns:
                  anyOf:
                  - additionalProperties:
                      items: {}
                      type: array
                    type: object
                  - type: 'null'
                  description: 'More about each row, such as its text or its date: a list for each column.'
                  title: Other Columns
                set:
                  anyOf:
                  - maxLength: 128
                    pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
                    type: string
                  - type: 'null'
                  description: The name of a stored set.
                  title: Set
                vectors:
                  anyOf:
                  - items:
                      items:
                        type: number
                      type: array
                    type: array
                  - type: 'null'
                  description: Vectors for this job alone, in place of `set`.
                  title: Vectors
                min_similarity:
                  anyOf:
                  - maximum: 1
                    minimum: -1
                    type: number
                  - type: 'null'
                  description: At this cosine or above, whatever the set's metric.
                  title: Min Similarity
                max_distance:
                  anyOf:
                  - maximum: 1.0e+153
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: At this distance or below, in the set's metric.
                  title: Max Distance
                against:
                  anyOf:
                  - maxLength: 128
                    pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
                    type: string
                  - type: 'null'
                  description: A catalogue set. Rows that match one of its rows are leaks.
                  title: Against
                create_against:
                  default: false
                  description: Take `against` for empty if it does not exist yet, as on a pipeline's first run.
                  title: Create Against
                  type: boolean
                id_prefix:
                  default: ''
                  description: Put before every id of the batch, in the result and in the catalogue.
                  maxLength: 256
                  title: Id Prefix
                  type: string
                same_id:
                  anyOf:
                  - enum:
                    - keep
                    - update
                    - drop
                    type: string
                  - type: 'null'
                  description: 'What a row is that matches the catalogue''s row of the same id: the very same item
                    (`keep`), or a leak

                    (`drop`). Until you say, such a row counts as a leak, and is in `undecided` and not in `drop`.
                    `update`

                    is as `keep`, and a row with a changed vector also replaces the catalogue''s when survivors
                    are added.'
                  title: Same Id
                allow_rerun:
                  default: false
                  description: Do not count as leaks the rows that an earlier run of this same batch added to the
                    catalogue.
                  title: Allow Rerun
                  type: boolean
                folder:
                  anyOf:
                  - maxLength: 4096
                    type: string
                  - type: 'null'
                  description: 'For meshes, the folder that their ids are paths in. It shows that `a.stl` in `parts/chair`
                    has the

                    same id as the catalogue''s `chair/a.stl`.'
                  title: Folder
                match:
                  anyOf:
                  - items:
                      enum:
                      - same
                      - recolored
                      - rescaled
                      - mirrored
                      - similar
                      - lookalike
                      type: string
                    minItems: 1
                    type: array
                  - const: all
                    type: string
                  - type: 'null'
                  description: For meshes, the relations that make a duplicate or a leak. The default is `same`
                    alone.
                  title: Match
                tolerance:
                  anyOf:
                  - maximum: 0.05
                    minimum: 0.0001
                    type: number
                  - type: 'null'
                  description: For meshes, how far apart the same surfaces may be, over their diameter. The default
                    is 0.0025.
                  title: Tolerance
                prefer:
                  default: best
                  description: 'Which of two matching rows is kept. `date:max` or `date:min` goes by one of the
                    other columns. `first`

                    goes by the rows'' order. So does `best`, except that it keeps the mesh with colours or more
                    faces.'
                  maxLength: 1024
                  title: Prefer
                  type: string
                distinct:
                  anyOf:
                  - items:
                      maxItems: 2
                      minItems: 2
                      prefixItems:
                      - type: string
                      - type: string
                      type: array
                    maxItems: 100000
                    type: array
                  - type: 'null'
                  description: Pairs of meshes, by their ids or paths, that are neither matched nor listed for review.
                  title: Distinct
                projection:
                  anyOf:
                  - oneOf:
                    - $ref: '#/components/schemas/PcaEntry'
                    - $ref: '#/components/schemas/TsneEntry'
                    - $ref: '#/components/schemas/UmapEntry'
                    - $ref: '#/components/schemas/SammonEntry'
                    - $ref: '#/components/schemas/CoordinatesEntry'
                    - $ref: '#/components/schemas/SetEntry'
                  - type: 'null'
                  description: A layout or another set to score, and to audit for the duplicates that it loses and
                    invents.
                  title: Projection
                copy_threshold:
                  anyOf:
                  - $ref: '#/components/schemas/Threshold'
                  - type: 'null'
                  description: Where to judge `projection`. By default, a set at the check's threshold and a plot
                    at its best.
                k:
                  anyOf:
                  - maximum: 5000
                    minimum: 1
                    type: integer
                  - type: 'null'
                  description: The neighbourhood size for the projection's scores. The default is 10, or less for
                    a small set.
                  title: K
                reduction:
                  anyOf:
                  - $ref: '#/components/schemas/ReductionGoal'
                  - type: 'null'
                  description: Also find the fewest PCA dimensions that keep the duplicates this well.
                require:
                  additionalProperties:
                    $ref: '#/components/schemas/Bounds'
                  description: 'The rules. By default there must be no duplicates and no leaks, and a rule replaces
                    the default for its

                    own measure alone. If all the rules are about `projection`, the batch''s duplicates are not
                    judged.'
                  propertyNames:
                    enum:
                    - duplicate_rate
                    - leak_rate
                    - review_rate
                    - failure_rate
                    - trustworthiness
                    - continuity
                    - neighbor_recall
                    - mrre_false
                    - mrre_missing
                    - spearman
                    - pearson
                    - scale_normalized_stress
                    - seed_drift
                    - duplicate_recall
                    - duplicate_precision
                  title: Require
                  type: object
              title: CheckRequest
              type: object
          multipart/form-data:
            schema:
              type: object
              description: Any other field of the JSON body can be a further part, or a query parameter.
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: 'A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.'
                  example: ''
                metadata:
                  type: string
                  format: binary
                  description: Ids and labels, as in the metadata of TensorBoard's Projector.
                  example: ''
                id_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of ids, or false if there is none. The default is `id`, a saved index
                    or a key column.
                  title: Id Column
                  example: ''
                label_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of labels, or false if there is none. The default is one named `label`
                    or `class`.
                  title: Label Column
                  example: ''
                vector_columns:
                  anyOf:
                  - type: string
                  - items:
                      type: string
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: One column of lists, or a column for each dimension. `first:last` stands for a run
                    of columns.
                  title: Vector Columns
                  example: ''
                keep_columns:
                  anyOf:
                  - const: false
                    type: boolean
                  - type: string
                  - items:
                      type: string
                    type: array
                  - type: 'null'
                  description: The other columns to store with the rows, or false for none. The default is all that
                    fit.
                  title: Keep Columns
                  example: ''
                sheet:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The sheet of a workbook that has several with numbers.
                  title: Sheet
                  example: ''
                header:
                  anyOf:
                  - type: boolean
                  - type: 'null'
                  description: Whether a row names the columns, for a file that leaves this unclear.
                  title: Header
                  example: ''
                delimiter:
                  anyOf:
                  - enum:
                    - ','
                    - ;
                    - "\t"
                    - '|'
                    - ' '
                    type: string
                  - type: 'null'
                  description: What separates the cells, for a file that leaves this unclear.
                  title: Delimiter
                  example: ''
                encoding:
                  anyOf:
                  - maxLength: 32
                    pattern: ^[\w-]+$
                    type: string
                  - type: 'null'
                  description: The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`.
                  title: Encoding
                  example: ''
  /v1/jobs/{job_id}/pairs/{name}.csv:
    get:
      tags:
      - Checks
      summary: Read Pair List
      description: The whole of one of a check's lists of pairs, closest first.
      operationId: read_pair_list
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: name
        in: path
        required: true
        schema:
          enum:
          - duplicates
          - leaks
          - lost
          - invented
          type: string
          description: The list.
          title: Name
        description: The list.
      responses:
        '200':
          description: The file.
          content:
            text/csv:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/excerpts:
    get:
      tags:
      - Checks
      summary: Read Excerpts
      description: The other columns of the rows that a result lists first. Without `show`, all of them.
      operationId: read_excerpts
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: show
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Other columns to include. Repeat it, or put commas between them.
          title: Show
        description: Other columns to include. Repeat it, or put commas between them.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Excerpts'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/kept:
    get:
      tags:
      - Checks
      summary: Read Kept Rows
      description: A check's batch without the rows to drop. In CSV and Parquet, the columns keep their names.
      operationId: read_kept_rows
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: format
        in: query
        required: false
        schema:
          enum:
          - json
          - npz
          - csv
          - parquet
          type: string
          description: The format.
          default: json
          title: Format
        description: The format.
      - name: texts
        in: query
        required: false
        schema:
          enum:
          - arrays
          - json
          type: string
          description: For `npz`. An array pads each text to the length of the longest. With `json`, the ids are
            the JSON list `ids.json` instead, and so are the other texts.
          default: arrays
          title: Texts
        description: For `npz`. An array pads each text to the length of the longest. With `json`, the ids are the
          JSON list `ids.json` instead, and so are the other texts.
      responses:
        '200':
          description: The file.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rows'
            application/octet-stream:
              schema:
                type: string
                format: binary
            text/csv:
              schema:
                type: string
                format: binary
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/sets/{name}/calibrations:
    post:
      tags:
      - Checks
      summary: Calibrate Set
      description: 'Measure which cosine finds labelled duplicates, or changed copies of a set''s meshes.


        Checks of vectors against the set then default to it.'
      operationId: calibrate_set
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          description: 'The set''s name: letters, digits, spaces and `_.-`.'
          title: Name
        description: 'The set''s name: letters, digits, spaces and `_.-`.'
      - name: job_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The job's name. The default is its files' or sets'.
          title: Job Name
        description: The job's name. The default is its files' or sets'.
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '201':
          description: The job ended within the wait.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job goes on. `Location` is where to ask for it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              description: 'How to calibrate a set''s threshold: from `pairs` that you have labelled, or else from
                its meshes.'
              examples:
              - sample: 40
                seed: 0
              properties:
                sample:
                  default: 40
                  description: How many meshes to change. Each is embedded five more times.
                  maximum: 2000
                  minimum: 1
                  title: Sample
                  type: integer
                seed:
                  default: 0
                  description: Seeds the sample and the changes.
                  exclusiveMaximum: 2147483648
                  minimum: 0
                  title: Seed
                  type: integer
                pairs:
                  anyOf:
                  - items:
                      maxItems: 3
                      minItems: 3
                      prefixItems:
                      - type: string
                      - type: string
                      - type: boolean
                      type: array
                    maxItems: 500000
                    type: array
                  - type: 'null'
                  description: For each pair, two ids of the set and whether the rows are duplicates.
                  title: Pairs
              title: CalibrationRequest
              type: object
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: A table with the columns a, b and duplicate.
                  example: ''
  /v1/comparisons:
    post:
      tags:
      - Comparisons
      summary: Create Comparison
      description: Compare the same rows under two models, or different rows under one, and judge that by rules.
      operationId: create_comparison
      parameters:
      - name: job_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The job's name. The default is its files' or sets'.
          title: Job Name
        description: The job's name. The default is its files' or sets'.
      - name: idempotency-key
        in: header
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
          - type: 'null'
          description: A retry with the same key gets the first answer.
          title: Idempotency-Key
        description: A retry with the same key gets the first answer.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '201':
          description: The job ended within the wait.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        '202':
          description: The job goes on. `Location` is where to ask for it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              additionalProperties: false
              description: 'Two sets to compare: the old or earlier one, and `other`.'
              examples:
              - other: new-model
                require:
                  accuracy_change:
                    min: -0.01
                set: old-model
              properties:
                ids:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                    type: array
                  - type: 'null'
                  description: One distinct id for each row, kept as text. Without them, ids count up from 0.
                  title: Ids
                labels:
                  anyOf:
                  - items:
                      anyOf:
                      - type: string
                      - type: integer
                      - type: 'null'
                    type: array
                  - type: 'null'
                  description: A class for each row, kept as text, or null.
                  title: Labels
                metric:
                  anyOf:
                  - enum:
                    - euclidean
                    - cosine
                    type: string
                  - type: 'null'
                  description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to
                    `euclidean`.'
                  title: Metric
                recipe:
                  anyOf:
                  - $ref: '#/components/schemas/Recipe'
                  - type: 'null'
                  description: For vectors of meshes, how they were made.
                model:
                  anyOf:
                  - maxLength: 256
                    minLength: 1
                    pattern: ^[^\x00-\x1f]*$
                    type: string
                  - type: 'null'
                  description: Your name for the model that made the vectors. Vectors of different models are never
                    compared.
                  title: Model
                other_columns:
                  anyOf:
                  - additionalProperties:
                      items: {}
                      type: array
                    type: object
                  - type: 'null'
                  description: 'More about each row, such as its text or its date: a list for each column.'
                  title: Other Columns
                set:
                  anyOf:
                  - maxLength: 128
                    pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
                    type: string
                  - type: 'null'
                  description: The name of a stored set.
                  title: Set
                vectors:
                  anyOf:
                  - items:
                      items:
                        type: number
                      type: array
                    type: array
                  - type: 'null'
                  description: Vectors for this job alone, in place of `set`.
                  title: Vectors
                min_similarity:
                  anyOf:
                  - maximum: 1
                    minimum: -1
                    type: number
                  - type: 'null'
                  description: At this cosine or above, whatever the set's metric.
                  title: Min Similarity
                max_distance:
                  anyOf:
                  - maximum: 1.0e+153
                    minimum: 0
                    type: number
                  - type: 'null'
                  description: At this distance or below, in the set's metric.
                  title: Max Distance
                kind:
                  anyOf:
                  - enum:
                    - same_rows
                    - different_rows
                    type: string
                  - type: 'null'
                  description: '`same_rows` under two models, or `different_rows` under one. By default the rows
                    decide.'
                  title: Kind
                require:
                  additionalProperties:
                    $ref: '#/components/schemas/Bounds'
                  description: The rules. By default `accuracy_change` must be at least -0.01, or `p_value` at least
                    0.01.
                  propertyNames:
                    enum:
                    - accuracy_change
                    - neighbors_kept
                    - p_value
                    - effect_size
                  title: Require
                  type: object
                other:
                  anyOf:
                  - maxLength: 128
                    pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
                    type: string
                  - type: 'null'
                  description: The stored set with the new or later vectors. A form may send them as `other_file`
                    instead.
                  title: Other
              title: ComparisonRequest
              type: object
          multipart/form-data:
            schema:
              type: object
              description: Any other field of the JSON body can be a further part, or a query parameter.
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                  description: 'A table or an array: CSV, Parquet, Arrow, JSON, Excel, NumPy and more.'
                  example: ''
                metadata:
                  type: string
                  format: binary
                  description: Ids and labels, as in the metadata of TensorBoard's Projector.
                  example: ''
                id_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of ids, or false if there is none. The default is `id`, a saved index
                    or a key column.
                  title: Id Column
                  example: ''
                label_column:
                  anyOf:
                  - type: string
                  - const: false
                    type: boolean
                  - type: 'null'
                  description: The column of labels, or false if there is none. The default is one named `label`
                    or `class`.
                  title: Label Column
                  example: ''
                vector_columns:
                  anyOf:
                  - type: string
                  - items:
                      type: string
                    minItems: 1
                    type: array
                  - type: 'null'
                  description: One column of lists, or a column for each dimension. `first:last` stands for a run
                    of columns.
                  title: Vector Columns
                  example: ''
                keep_columns:
                  anyOf:
                  - const: false
                    type: boolean
                  - type: string
                  - items:
                      type: string
                    type: array
                  - type: 'null'
                  description: The other columns to store with the rows, or false for none. The default is all that
                    fit.
                  title: Keep Columns
                  example: ''
                sheet:
                  anyOf:
                  - type: string
                  - type: 'null'
                  description: The sheet of a workbook that has several with numbers.
                  title: Sheet
                  example: ''
                header:
                  anyOf:
                  - type: boolean
                  - type: 'null'
                  description: Whether a row names the columns, for a file that leaves this unclear.
                  title: Header
                  example: ''
                delimiter:
                  anyOf:
                  - enum:
                    - ','
                    - ;
                    - "\t"
                    - '|'
                    - ' '
                    type: string
                  - type: 'null'
                  description: What separates the cells, for a file that leaves this unclear.
                  title: Delimiter
                  example: ''
                encoding:
                  anyOf:
                  - maxLength: 32
                    pattern: ^[\w-]+$
                    type: string
                  - type: 'null'
                  description: The encoding of text that is neither Unicode nor cp1252, such as `shift_jis`.
                  title: Encoding
                  example: ''
                other_file:
                  type: string
                  format: binary
                  description: The new or later vectors, read as `file` is.
                  example: ''
                other_vector_columns:
                  type: string
                  description: 'The column of the other vectors: in `other_file`, or else in `file` itself.'
                  example: ''
  /v1/jobs:
    get:
      tags:
      - Jobs
      summary: List Jobs
      description: List jobs, newest first, without their results.
      operationId: list_jobs
      parameters:
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
            type: string
          - type: 'null'
          description: Only jobs with this status.
          title: Status
        description: Only jobs with this status.
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The `next_cursor` of the page before.
          title: Cursor
        description: The `next_cursor` of the page before.
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          description: The most entries on the page.
          default: 100
          title: Limit
        description: The most entries on the page.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobPage'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - Jobs
      summary: Delete Jobs
      description: Delete many jobs that have ended, with their results. Queued and running jobs stay.
      operationId: delete_jobs
      parameters:
      - name: older_than_days
        in: query
        required: true
        schema:
          type: number
          minimum: 0
          description: Those that ended over this many days ago. 0 means all.
          title: Older Than Days
        description: Those that ended over this many days ago. 0 means all.
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - succeeded
            - failed
            - cancelled
            type: string
          - type: 'null'
          description: Only those with this status.
          title: Status
        description: Only those with this status.
      - name: kind
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - projection
            - report
            - meshes
            - check
            - comparison
            - calibration
            - placement
            type: string
          - type: 'null'
          description: Only those of this kind.
          title: Kind
        description: Only those of this kind.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Deletion'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}:
    get:
      tags:
      - Jobs
      summary: Read Job
      description: 'Read a job. With `Prefer: wait=N` the answer comes as soon as the job ends.'
      operationId: read_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: prefer
        in: header
        required: false
        schema:
          type: string
          description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
          default: ''
          title: Prefer
        description: '`wait=N` waits up to N seconds for the job to end. A POST waits 10 by default.'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - Jobs
      summary: Delete Job
      description: Delete a job that has ended, with its results.
      operationId: delete_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      responses:
        '204':
          description: Successful Response
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job_id}/cancel:
    post:
      tags:
      - Jobs
      summary: Cancel Job
      description: Cancel a job. One that has already ended stays as it is.
      operationId: cancel_job
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /:
    get:
      tags:
      - Pages
      summary: Home
      description: A page that lists sets and jobs, and takes files to a report. It holds no data itself.
      operationId: home
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /v1/jobs/{job_id}/report.html:
    get:
      tags:
      - Pages
      summary: Read Page
      description: A report, check or comparison as one HTML file, which opens offline. Other columns need `show`.
      operationId: read_page
      parameters:
      - name: job_id
        in: path
        required: true
        schema:
          type: string
          description: The job's id.
          title: Job Id
        description: The job's id.
      - name: show
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
          - type: 'null'
          description: Other columns to include. Repeat it, or put commas between them.
          title: Show
        description: Other columns to include. Repeat it, or put commas between them.
      responses:
        '200':
          description: Successful Response
          content:
            text/html:
              schema:
                type: string
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /healthz:
    get:
      tags:
      - Operations
      summary: Health
      description: 200 while the process is alive.
      operationId: health
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/truemap__contract__service__Health'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /readyz:
    get:
      tags:
      - Operations
      summary: Readiness
      description: 200 once the storage answers and every kernel is compiled. Jobs are accepted before that.
      operationId: readiness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/truemap__contract__service__Health'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security: []
  /metrics:
    get:
      tags:
      - Operations
      summary: Metrics
      description: Metrics for Prometheus.
      operationId: metrics
      responses:
        '200':
          description: The file.
          content:
            text/plain:
              schema:
                type: string
                format: binary
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/info:
    get:
      tags:
      - Operations
      summary: Info
      description: Versions, device and limits.
      operationId: info
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Info'
        default:
          description: An error. Its `detail` names the cause and the way out.
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    AccuracyChange:
      properties:
        value:
          anyOf:
          - type: number
          - type: 'null'
          title: Value
          description: Null where it is undefined.
        interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: The 95% interval, or null for a value that is exact.
        before:
          type: number
          title: Before
          description: The accuracy in the first set.
        after:
          type: number
          title: After
          description: The accuracy in the other.
        rows:
          type: integer
          title: Rows
          description: The distinct labelled rows that this rests on.
      additionalProperties: false
      type: object
      required:
      - value
      - before
      - after
      - rows
      title: AccuracyChange
      description: The change in the share of the rows whose nearest has their label. Below 0, the other is worse.
      examples:
      - after: 0.859
        before: 0.885
        interval:
        - -0.04
        - -0.012
        rows: 3000
        value: -0.026
    AcrossSeeds:
      properties:
        islands:
          type: number
          title: Islands
          description: On which rows share an island.
        groups:
          type: number
          title: Groups
          description: The same, once the gaps that the data lacks are closed.
      additionalProperties: false
      type: object
      required:
      - islands
      - groups
      title: AcrossSeeds
      description: How far the other seeds' layouts agree with this one, as a mean adjusted Rand index. 1 is the
        same.
      examples:
      - groups: 0.98
        islands: 0.41
    Agreement:
      properties:
        threshold:
          $ref: '#/components/schemas/Threshold'
          description: The threshold in the copy.
        recall:
          $ref: '#/components/schemas/Estimate'
          description: The share of the true pairs that the copy finds.
        precision:
          $ref: '#/components/schemas/Estimate'
          description: The share of the copy's pairs that are true.
      additionalProperties: false
      type: object
      required:
      - threshold
      - recall
      - precision
      title: Agreement
      description: How a copy's pairs at one threshold agree with the true duplicate pairs.
      examples:
      - precision:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        recall:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        threshold:
          min_similarity: 0.98
    Audit:
      properties:
        threshold:
          $ref: '#/components/schemas/Threshold'
          description: The threshold in the copy.
        recall:
          $ref: '#/components/schemas/Estimate'
          description: The share of the true pairs that the copy finds.
        precision:
          $ref: '#/components/schemas/Estimate'
          description: The share of the copy's pairs that are true.
        n_true_pairs:
          type: integer
          title: N True Pairs
          description: Duplicate pairs among the original vectors.
        best:
          anyOf:
          - $ref: '#/components/schemas/Agreement'
          - type: 'null'
          description: The same at the threshold with the highest F1. Null if there are no true pairs.
        lost:
          $ref: '#/components/schemas/PairList'
          description: True pairs that the copy misses, with their original similarity.
        invented:
          $ref: '#/components/schemas/PairList'
          description: The copy's pairs that are not true, with their original similarity.
      additionalProperties: false
      type: object
      required:
      - threshold
      - recall
      - precision
      - n_true_pairs
      - best
      - lost
      - invented
      title: Audit
      description: Whether a layout or a reduced copy keeps the duplicates, at the threshold that the rules use.
      examples:
      - best:
          precision:
            interval:
            - 0.81
            - 0.98
            value: 0.93
          recall:
            interval:
            - 0.81
            - 0.98
            value: 0.93
          threshold:
            min_similarity: 0.98
        invented:
          all_pairs: /v1/jobs/0194269c/pairs/duplicates.csv
          n_pairs: 1
          pairs:
          - a: a
            b: b
            distance: 0.14
            similarity: 0.99
        lost:
          all_pairs: /v1/jobs/0194269c/pairs/duplicates.csv
          n_pairs: 1
          pairs:
          - a: a
            b: b
            distance: 0.14
            similarity: 0.99
        n_true_pairs: 1
        precision:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        recall:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        threshold:
          min_similarity: 0.98
    Bounds:
      additionalProperties: false
      description: What a measure must be.
      examples:
      - max: 0.01
      properties:
        min:
          anyOf:
          - type: number
          - type: 'null'
          description: At least this.
          title: Min
        max:
          anyOf:
          - type: number
          - type: 'null'
          description: At most this.
          title: Max
      title: Bounds
      type: object
    Calibration:
      properties:
        recommended:
          type: number
          title: Recommended
          description: The `min_similarity` that checks of vectors against this set now use when they give none.
        sample:
          type: integer
          title: Sample
          description: How many meshes were changed.
        thresholds:
          items:
            $ref: '#/components/schemas/CalibrationStep'
          type: array
          title: Thresholds
          description: Each threshold tried, tightest first.
        failed:
          items:
            $ref: '#/components/schemas/FailedMesh'
          type: array
          title: Failed
          description: Changed copies that could not be rendered. They are left out of the recall.
      additionalProperties: false
      type: object
      required:
      - recommended
      - sample
      - thresholds
      - failed
      title: Calibration
      description: The result of a calibration.
      examples:
      - failed: []
        recommended: 0.98
        sample: 40
        thresholds:
        - merged_pairs: 12
          merged_share: 0.04
          min_similarity: 0.98
          recall:
            rotated:
              interval:
              - 0.81
              - 0.98
              value: 0.93
    CalibrationStep:
      properties:
        min_similarity:
          type: number
          title: Min Similarity
          description: The threshold.
        recall:
          additionalProperties:
            $ref: '#/components/schemas/Estimate'
          propertyNames:
            enum:
            - rotated
            - rescaled
            - rounded
            - decimated
            - noised
          type: object
          title: Recall
          description: By kind of change, the share of the changed copies that match their original.
        merged_pairs:
          type: integer
          title: Merged Pairs
          description: Pairs of distinct vectors in the set that would match.
        merged_share:
          type: number
          title: Merged Share
          description: The share of the set's distinct vectors that would match an earlier one.
      additionalProperties: false
      type: object
      required:
      - min_similarity
      - recall
      - merged_pairs
      - merged_share
      title: CalibrationStep
      description: What one threshold would do.
      examples:
      - merged_pairs: 12
        merged_share: 0.04
        min_similarity: 0.98
        recall:
          rotated:
            interval:
            - 0.81
            - 0.98
            value: 0.93
    Check:
      properties:
        verdict:
          type: string
          enum:
          - pass
          - fail
          - inconclusive
          title: Verdict
          description: '`fail` if any rule fails, else `inconclusive` if any is, else `pass`.'
        rules:
          items:
            $ref: '#/components/schemas/Rule'
          type: array
          title: Rules
          description: Each rule and its outcome.
        n:
          type: integer
          title: N
          description: Rows in the batch.
        metric:
          type: string
          enum:
          - euclidean
          - cosine
          title: Metric
          description: The batch's metric.
        columns:
          anyOf:
          - $ref: '#/components/schemas/ColumnsRead'
          - type: 'null'
          description: For a file with columns, how it was read.
        threshold:
          anyOf:
          - $ref: '#/components/schemas/Threshold'
          - type: 'null'
          description: The threshold used. If this and `tolerance` are both null, nothing was searched or dropped.
        tolerance:
          anyOf:
          - type: number
          - type: 'null'
          title: Tolerance
          description: For meshes, which are matched by their surfaces, the tolerance used.
        id_prefix:
          type: string
          title: Id Prefix
          description: What was put before each of the batch's ids here.
          default: ''
        keep:
          items:
            type: string
          type: array
          title: Keep
          description: Rows that match neither the catalogue nor a kept row before them.
        drop:
          items:
            $ref: '#/components/schemas/Dropped'
          type: array
          title: Drop
          description: Rows that do.
        review:
          items:
            $ref: '#/components/schemas/Review'
          type: array
          title: Review
          description: Pairs of meshes that are related but do not match, the closest relation first.
        already_present:
          items:
            type: string
          type: array
          title: Already Present
          description: Rows that are themselves in the catalogue, or may be. They are not dropped, and not added
            again.
        rerun:
          type: boolean
          title: Rerun
          description: Whether an earlier run of this same batch added rows to the catalogue, under any `id_prefix`.
          default: false
        undecided:
          items:
            type: string
          type: array
          title: Undecided
          description: Those of `already_present` that could also be leaks. The request's `same_id` says which they
            are.
        updates:
          items:
            type: string
          type: array
          title: Updates
          description: Rows whose id the catalogue has with another vector. With `same_id=update`, kept ones replace
            it.
        other_columns:
          items:
            type: string
          type: array
          title: Other Columns
          description: The other columns of the batch and the catalogue. Their values are in the job's `excerpts`.
        label_conflicts:
          type: integer
          title: Label Conflicts
          description: How many rows in `drop` have another label than the row that they match.
          default: 0
        comparable:
          type: boolean
          title: Comparable
          description: False if the batch evidently comes from another model than the catalogue, so no leak could
            show.
          default: true
        failed:
          items:
            $ref: '#/components/schemas/FailedMesh'
          type: array
          title: Failed
          description: Meshes of the batch that could not be read.
        duplicates:
          anyOf:
          - $ref: '#/components/schemas/Duplicates'
          - type: 'null'
          description: Matches within the batch.
        leaks:
          anyOf:
          - $ref: '#/components/schemas/Matches'
          - type: 'null'
          description: Matches with the catalogue.
        projection:
          anyOf:
          - $ref: '#/components/schemas/Projection'
          - type: 'null'
          description: The projection's scores.
        audit:
          anyOf:
          - $ref: '#/components/schemas/Audit'
          - type: 'null'
          description: What the projection does to the duplicates.
        reduction:
          anyOf:
          - $ref: '#/components/schemas/Reduction'
          - type: 'null'
          description: The answer to the request's `reduction`.
        warnings:
          items:
            $ref: '#/components/schemas/DataWarning'
          type: array
          title: Warnings
          description: What about the batch's vectors will mislead, as in a report's `data`.
        notes:
          items:
            type: string
          type: array
          title: Notes
          description: Where the threshold came from, and why a part is null.
      additionalProperties: false
      type: object
      required:
      - verdict
      - rules
      - n
      - metric
      - keep
      - drop
      - already_present
      - failed
      - notes
      title: Check
      description: The result of a check.
      examples:
      - already_present: []
        drop:
        - distance: 0.14
          id: b
          matched: a
          reason: duplicate
          similarity: 0.99
        duplicates:
          all_pairs: /v1/jobs/0194269c/pairs/duplicates.csv
          by_threshold:
          - min_similarity: 0.97
            n_pairs: 4
          groups:
          - ids:
            - a
            - b
            weakest_pair:
              a: a
              b: b
              distance: 0.14
              similarity: 0.99
            weakest_similarity: 0.99
          just_inside:
          - a: a
            b: b
            distance: 0.14
            similarity: 0.99
          just_outside: []
          n_pairs: 1
          pairs:
          - a: a
            b: b
            distance: 0.14
            similarity: 0.99
        failed: []
        keep:
        - a
        metric: cosine
        n: 2
        notes: []
        rules:
        - detail: 2 of 100 rows are duplicates (0.02), and the rule allows at most 0.01.
          max: 0.01
          measure: duplicate_rate
          value: 0.02
          verdict: fail
        threshold:
          min_similarity: 0.98
        verdict: fail
    ClassAccuracy:
      properties:
        value:
          anyOf:
          - type: number
          - type: 'null'
          title: Value
          description: Null where it is undefined.
        interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: The 95% interval, or null for a value that is exact.
        label:
          type: string
          title: Label
          description: The class.
        rows:
          type: integer
          title: Rows
          description: Its size.
      additionalProperties: false
      type: object
      required:
      - value
      - label
      - rows
      title: ClassAccuracy
      description: The share of a class's rows whose nearest labelled row has their label.
      examples:
      - interval:
        - 0.77
        - 0.96
        label: cup
        rows: 40
        value: 0.9
    ClassChange:
      properties:
        value:
          anyOf:
          - type: number
          - type: 'null'
          title: Value
          description: Null where it is undefined.
        interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: The 95% interval, or null for a value that is exact.
        before:
          type: number
          title: Before
          description: The accuracy in the first set.
        after:
          type: number
          title: After
          description: The accuracy in the other.
        rows:
          type: integer
          title: Rows
          description: The distinct labelled rows that this rests on.
        label:
          type: string
          title: Label
          description: The class.
      additionalProperties: false
      type: object
      required:
      - value
      - before
      - after
      - rows
      - label
      title: ClassChange
      description: The change in one class's accuracy.
      examples:
      - after: 0.859
        before: 0.885
        interval:
        - -0.04
        - -0.012
        label: cup
        rows: 3000
        value: -0.026
    ClassPair:
      properties:
        a:
          type: string
          title: A
          description: One label.
        b:
          type: string
          title: B
          description: The other.
        original:
          type: number
          title: Original
          description: Their separability in the original space.
        drawn:
          type: number
          title: Drawn
          description: Their separability in the layout.
      additionalProperties: false
      type: object
      required:
      - a
      - b
      - original
      - drawn
      title: ClassPair
      description: Two classes whose separability a layout changes.
      examples:
      - a: chair
        b: sofa
        drawn: 0.62
        original: 0.99
    Classes:
      properties:
        accuracy:
          type: number
          title: Accuracy
          description: The share of the labelled rows whose nearest labelled row has their label.
        neighbor_share:
          type: number
          title: Neighbor Share
          description: The share of each labelled row's five nearest that have its label.
        neighborhood_hit:
          additionalProperties:
            type: number
          type: object
          title: Neighborhood Hit
          description: By k, the same share of the k nearest.
        pairs:
          $ref: '#/components/schemas/PairMatrix'
          description: How far each class stands apart from each other one.
        focus:
          anyOf:
          - $ref: '#/components/schemas/Separability'
          - type: 'null'
          description: The `focus` classes among themselves, if any were named.
      additionalProperties: false
      type: object
      required:
      - accuracy
      - neighbor_share
      - neighborhood_hit
      - pairs
      title: Classes
      description: How well the labels stand apart in one space.
      examples:
      - accuracy: 0.93
        neighbor_share: 0.88
        neighborhood_hit:
          '10': 0.84
        pairs:
          labels:
          - bed
          - cup
          separability:
          - - 0.5
            - 0.98
          - - 0.98
            - 0.5
    ColumnsRead:
      properties:
        id:
          anyOf:
          - type: string
          - type: 'null'
          title: Id
          description: The column of ids, or null if they did not come from a column.
        label:
          anyOf:
          - type: string
          - type: 'null'
          title: Label
          description: The column of labels, or null if they did not come from a column.
        vector:
          items:
            type: string
          type: array
          title: Vector
          description: The column of lists, or the dimensions in order.
        other:
          items:
            type: string
          type: array
          title: Other
          description: The other columns that were stored with the rows.
        ignored:
          items:
            type: string
          type: array
          title: Ignored
          description: The columns that were not kept.
        encoding:
          anyOf:
          - type: string
          - type: 'null'
          title: Encoding
          description: For text that is not Unicode, the encoding that it was taken to be in.
      additionalProperties: false
      type: object
      required:
      - id
      - label
      - vector
      - ignored
      title: ColumnsRead
      description: Which of a file's columns were read as what. A long run of columns is written `first:last`.
      examples:
      - id: id
        ignored: []
        label: label
        other:
        - text
        vector:
        - e0:e767
    Comparison:
      properties:
        verdict:
          type: string
          enum:
          - pass
          - fail
          - inconclusive
          title: Verdict
          description: '`fail` if any rule fails, else `inconclusive` if any is, else `pass`.'
        rules:
          items:
            $ref: '#/components/schemas/Rule'
          type: array
          title: Rules
          description: Each rule and its outcome.
        kind:
          type: string
          enum:
          - same_rows
          - different_rows
          title: Kind
          description: What the two sets were taken for.
        summary:
          items:
            type: string
          type: array
          title: Summary
          description: The findings in plain sentences.
        set:
          $ref: '#/components/schemas/Side'
          description: The old or earlier set.
        other:
          $ref: '#/components/schemas/Side'
          description: The new or later one.
        model_change:
          anyOf:
          - $ref: '#/components/schemas/ModelChange'
          - type: 'null'
          description: For the same rows.
        shift:
          anyOf:
          - $ref: '#/components/schemas/Shift'
          - type: 'null'
          description: For different rows.
        layouts:
          items:
            $ref: '#/components/schemas/Picture'
          type: array
          title: Layouts
          description: Of the first set and of the other, with up to 2,500 rows each.
        other_columns:
          items:
            type: string
          type: array
          title: Other Columns
          description: The other columns of the two sets. Their values for the rows named here are in the job's
            `excerpts`.
      additionalProperties: false
      type: object
      required:
      - verdict
      - rules
      - kind
      - summary
      - set
      - other
      - layouts
      title: Comparison
      description: The result of a comparison.
      examples:
      - kind: different_rows
        layouts:
        - coordinates:
          - - 0.1
            - 2.3
          ids:
          - a
          labels:
          - cup
          marks:
          - 0
        - coordinates:
          - - 0.1
            - 2.3
          ids:
          - a
          labels:
          - cup
          marks:
          - 0
        other:
          dim: 384
          n: 3000
          name: old-model
          warnings: []
        rules:
        - detail: 2 of 100 rows are duplicates (0.02), and the rule allows at most 0.01.
          max: 0.01
          measure: duplicate_rate
          value: 0.02
          verdict: fail
        set:
          dim: 384
          n: 3000
          name: old-model
          warnings: []
        shift:
          effect_size:
            interval:
            - 0.81
            - 0.98
            value: 0.93
          p_value: 0.0005
          regions:
          - after: 0.34
            before: 0.14
            change: grew
            examples:
            - q17
            labels:
            - after: 0.2
              before: 0.05
              label: card
            p_value: 0.0005
          sampled: false
        summary:
        - The two sets differ (p = 0.0005).
        verdict: fail
    Confusion:
      properties:
        a:
          type: string
          title: A
          description: One label.
        b:
          type: string
          title: B
          description: The other.
        rows:
          type: integer
          title: Rows
          description: The rows of either whose nearest has the other label.
      additionalProperties: false
      type: object
      required:
      - a
      - b
      - rows
      title: Confusion
      description: Two classes whose rows are often each other's nearest.
      examples:
      - a: bowl
        b: cup
        rows: 9
    CoordinatesEntry:
      additionalProperties: false
      description: A layout made elsewhere, to be scored.
      examples:
      - coordinates:
        - - 0
          - 1
        - - 0.1
          - 1
        - - 1
          - 0.1
        - - 1
          - 0
        name: mine
      properties:
        name:
          default: supplied
          description: The layout's name in the result.
          maxLength: 128
          pattern: ^[^/\x00-\x1f]+$
          title: Name
          type: string
        coordinates:
          description: One row for each vector, in the same order, with any number of columns.
          items:
            items:
              type: number
            type: array
          title: Coordinates
          type: array
      required:
      - coordinates
      title: CoordinatesEntry
      type: object
    Data:
      properties:
        summary:
          items:
            type: string
          type: array
          title: Summary
          description: The findings in plain sentences, with the warnings first.
        health:
          $ref: '#/components/schemas/truemap__contract__diagnoses__Health'
          description: Their shape as a whole.
        outliers:
          items:
            $ref: '#/components/schemas/Outlier'
          type: array
          title: Outliers
          description: The rows that really stand out, the worst first, up to 10,000.
        n_outliers:
          type: integer
          title: N Outliers
          description: How many there are.
        accuracy:
          anyOf:
          - $ref: '#/components/schemas/Estimate'
          - type: 'null'
          description: The share of the labelled rows whose nearest has their label. Null without two classes of
            two rows.
        by_class:
          items:
            $ref: '#/components/schemas/ClassAccuracy'
          type: array
          title: By Class
          description: The same for each class of two or more rows, the worst first, up to 10,000.
        confused:
          items:
            $ref: '#/components/schemas/Confusion'
          type: array
          title: Confused
          description: The ten pairs of classes that are most often confused.
        suspect_labels:
          items:
            $ref: '#/components/schemas/SuspectLabel'
          type: array
          title: Suspect Labels
          description: The rows whose label is probably wrong, the surest first, up to 10,000.
        n_suspect_labels:
          type: integer
          title: N Suspect Labels
          description: How many there are.
          default: 0
      additionalProperties: false
      type: object
      required:
      - summary
      - health
      - outliers
      - n_outliers
      title: Data
      description: The vectors themselves, whatever the plots show.
      examples:
      - health:
          effective_rank: 31.5
          hubness: 0.8
          neighbor_similarity:
            high: 0.55
            low: 0.02
            median: 0.25
          norms:
            high: 0.55
            low: 0.02
            median: 0.25
          random_similarity:
            high: 0.55
            low: 0.02
            median: 0.25
          warnings: []
        n_outliers: 0
        outliers: []
        summary:
        - No row stands out from the others.
    DataWarning:
      properties:
        code:
          type: string
          enum:
          - collapsed
          - dominant_column
          - offset
          - norms
          title: Code
          description: Which fault it is, for programs.
        message:
          type: string
          title: Message
          description: What is wrong, and what to do.
      additionalProperties: false
      type: object
      required:
      - code
      - message
      title: DataWarning
      description: Something about the vectors that will mislead.
      examples:
      - code: collapsed
        message: 'The vectors have collapsed: ...'
    Deletion:
      properties:
        deleted:
          type: integer
          title: Deleted
          description: The number of jobs.
      additionalProperties: false
      type: object
      required:
      - deleted
      title: Deletion
      description: What a deletion of many jobs did.
      examples:
      - deleted: 300
    DrawnClasses:
      properties:
        accuracy:
          type: number
          title: Accuracy
          description: The share of the labelled rows whose nearest labelled row has their label.
        neighbor_share:
          type: number
          title: Neighbor Share
          description: The share of each labelled row's five nearest that have its label.
        neighborhood_hit:
          additionalProperties:
            type: number
          type: object
          title: Neighborhood Hit
          description: By k, the same share of the k nearest.
        pairs:
          $ref: '#/components/schemas/PairMatrix'
          description: How far each class stands apart from each other one.
        focus:
          anyOf:
          - $ref: '#/components/schemas/Separability'
          - type: 'null'
          description: The `focus` classes among themselves, if any were named.
        merged:
          items:
            $ref: '#/components/schemas/ClassPair'
          type: array
          title: Merged
          description: Pairs that are apart in the original space and mixed in the layout, the worst first.
        parted:
          items:
            $ref: '#/components/schemas/ClassPair'
          type: array
          title: Parted
          description: Pairs that are apart in the layout and mixed in the original space, the worst first.
        rare:
          items:
            $ref: '#/components/schemas/RareClass'
          type: array
          title: Rare
          description: Rare classes that the layout scatters or swallows.
      additionalProperties: false
      type: object
      required:
      - accuracy
      - neighbor_share
      - neighborhood_hit
      - pairs
      - merged
      - parted
      - rare
      title: DrawnClasses
      description: How well the labels stand apart in a layout, and where that misleads.
      examples:
      - accuracy: 0.93
        merged:
        - a: chair
          b: sofa
          drawn: 0.62
          original: 0.99
        neighbor_share: 0.88
        neighborhood_hit:
          '10': 0.84
        pairs:
          labels:
          - bed
          - cup
          separability:
          - - 0.5
            - 0.98
          - - 0.98
            - 0.5
        parted: []
        rare:
        - among: chair
          drawn: 0.2
          fate: swallowed
          label: stool
          original: 0.9
          rows: 6
    Drift:
      properties:
        seeds:
          items:
            type: integer
          type: array
          title: Seeds
          description: The drawn layout's seed, then the other runs'.
        start:
          type: string
          enum:
          - random
          - jitter
          title: Start
          description: How the other runs started.
        mean:
          type: number
          title: Mean
          description: The mean distance that a point moves, after Procrustes alignment to the drawn layout.
        relative:
          type: number
          title: Relative
          description: '`mean` divided by the drawn layout''s RMS radius.'
        raw_mean:
          type: number
          title: Raw Mean
          description: '`mean` without the alignment.'
        by_label:
          additionalProperties:
            type: number
          type: object
          title: By Label
          description: The mean distance that each class's centroid moves, after alignment.
        raw_by_label:
          additionalProperties:
            type: number
          type: object
          title: Raw By Label
          description: '`by_label` without the alignment.'
      additionalProperties: false
      type: object
      required:
      - seeds
      - start
      - mean
      - relative
      - raw_mean
      - by_label
      - raw_by_label
      title: Drift
      description: How far a layout moves when it is drawn again with other seeds. Lengths are in the layout's units.
      examples:
      - by_label:
          cup: 3.2
        mean: 4.1
        raw_by_label:
          cup: 25.1
        raw_mean: 24.0
        relative: 0.21
        seeds:
        - 0
        - 1
        - 2
        start: random
    Dropped:
      properties:
        relation:
          anyOf:
          - type: string
            enum:
            - same
            - recolored
            - rescaled
            - mirrored
            - similar
            - lookalike
          - type: 'null'
          title: Relation
          description: '`same` is one surface in any pose, format or common unit. `recolored`, `rescaled` and `mirrored`
            differ

            from that in the one way. `similar` surfaces are close. Of a `lookalike`, only the vectors match.'
        deviation:
          anyOf:
          - type: number
          - type: 'null'
          title: Deviation
          description: The largest distance between the aligned surfaces, over the diameter.
        scale:
          anyOf:
          - type: number
          - type: 'null'
          title: Scale
          description: The size of the second mesh over that of the first, in their files' numbers.
        meshes:
          anyOf:
          - prefixItems:
            - $ref: '#/components/schemas/MeshFacts'
            - $ref: '#/components/schemas/MeshFacts'
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Meshes
          description: The first mesh and the second.
        id:
          type: string
          title: Id
          description: The row.
        reason:
          type: string
          enum:
          - leak
          - duplicate
          title: Reason
          description: Whether it matches a row of the catalogue or a kept row.
        matched:
          type: string
          title: Matched
          description: That row.
        similarity:
          anyOf:
          - type: number
          - type: 'null'
          title: Similarity
          description: Their cosine, or null if either vector is zero or the check used no vectors.
        distance:
          anyOf:
          - type: number
          - type: 'null'
          title: Distance
          description: Their distance, in the set's metric, or null if the check used no vectors.
        label:
          anyOf:
          - type: string
          - type: 'null'
          title: Label
          description: The row's label.
        matched_label:
          anyOf:
          - type: string
          - type: 'null'
          title: Matched Label
          description: The label of the row that it matches.
      additionalProperties: false
      type: object
      required:
      - id
      - reason
      - matched
      - similarity
      - distance
      title: Dropped
      description: A row to drop. Of two meshes, its match is the first and it is the second.
      examples:
      - distance: 0.14
        id: b
        matched: a
        reason: duplicate
        similarity: 0.99
    Duplicates:
      properties:
        n_pairs:
          type: integer
          title: N Pairs
          description: How many there are, exactly.
        pairs:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
          title: Pairs
          description: The first 1,000.
        all_pairs:
          type: string
          title: All Pairs
          description: Where the whole list is, as CSV. It ends after 5,000,000 pairs of distinct vectors.
        by_threshold:
          items:
            $ref: '#/components/schemas/PairCount'
          type: array
          title: By Threshold
          description: Pair counts over a range of thresholds, tightest first.
        just_inside:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
          title: Just Inside
          description: The matches nearest to the threshold.
        just_outside:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
          title: Just Outside
          description: The nearest pairs that do not match. In a large check, only those within `by_threshold`'s
            range.
        groups:
          items:
            $ref: '#/components/schemas/Group'
          type: array
          title: Groups
          description: Every group, by its first row.
      additionalProperties: false
      type: object
      required:
      - n_pairs
      - pairs
      - all_pairs
      - by_threshold
      - just_inside
      - just_outside
      - groups
      title: Duplicates
      description: Matches within the batch.
      examples:
      - all_pairs: /v1/jobs/0194269c/pairs/duplicates.csv
        by_threshold:
        - min_similarity: 0.97
          n_pairs: 4
        groups:
        - ids:
          - a
          - b
          weakest_pair:
            a: a
            b: b
            distance: 0.14
            similarity: 0.99
          weakest_similarity: 0.99
        just_inside:
        - a: a
          b: b
          distance: 0.14
          similarity: 0.99
        just_outside: []
        n_pairs: 1
        pairs:
        - a: a
          b: b
          distance: 0.14
          similarity: 0.99
    Embedding:
      properties:
        embedded:
          type: integer
          title: Embedded
          description: Files whose vector is now in the set.
        cached:
          type: integer
          title: Cached
          description: How many of those needed no encoding, because the same content had been seen.
        failed:
          items:
            $ref: '#/components/schemas/FailedMesh'
          type: array
          title: Failed
          description: The other files, each with its cause.
        set:
          type: string
          title: Set
          description: The set's name.
        n:
          type: integer
          title: N
          description: Rows in the set afterwards.
        revision:
          type: integer
          title: Revision
          description: The set's revision afterwards.
      additionalProperties: false
      type: object
      required:
      - embedded
      - cached
      - failed
      - set
      - n
      - revision
      title: Embedding
      description: The result of a mesh job.
      examples:
      - cached: 8
        embedded: 31
        failed: []
        n: 31
        revision: 1
        set: chairs
    Estimate:
      properties:
        value:
          anyOf:
          - type: number
          - type: 'null'
          title: Value
          description: Null where it is undefined.
        interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: The 95% interval, or null for a value that is exact.
      additionalProperties: false
      type: object
      required:
      - value
      title: Estimate
      description: A measure, and how sure it is.
      examples:
      - interval:
        - 0.81
        - 0.98
        value: 0.93
    Excerpts:
      properties:
        batch:
          additionalProperties:
            additionalProperties:
              type: string
            type: object
          type: object
          title: Batch
          description: For rows of the batch.
        catalogue:
          additionalProperties:
            additionalProperties:
              type: string
            type: object
          type: object
          title: Catalogue
          description: For rows of the catalogue.
      additionalProperties: false
      type: object
      title: Excerpts
      description: The other columns of the rows that a check lists first, by id, cut to 300 characters.
      examples:
      - batch:
          a:
            text: A chair
        catalogue: {}
    FailedMesh:
      properties:
        id:
          type: string
          title: Id
          description: The file's name, or its path in the archive.
        detail:
          type: string
          title: Detail
          description: The cause.
      additionalProperties: false
      type: object
      required:
      - id
      - detail
      title: FailedMesh
      description: A file that gave no vector.
      examples:
      - detail: The file ends after 3 of its 4 faces.
        id: chair/7.off
    FromCheck:
      additionalProperties: false
      description: The rows that a check kept, to be added to the catalogue that it ran against.
      examples:
      - from_check: 0194269c7d2a3f6b8e1c5a90d4b7e213
      properties:
        from_check:
          description: The check's job id.
          title: From Check
          type: string
      required:
      - from_check
      title: FromCheck
      type: object
    Group:
      properties:
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: The rows, in the set's order.
        weakest_similarity:
          anyOf:
          - type: number
          - type: 'null'
          title: Weakest Similarity
          description: The cosine of `weakest_pair`. Below the threshold, it shows that the group is a chain.
        weakest_pair:
          $ref: '#/components/schemas/Pair'
          description: The two rows that are least alike.
      additionalProperties: false
      type: object
      required:
      - ids
      - weakest_similarity
      - weakest_pair
      title: Group
      description: Rows that are linked by matches, directly or through others.
      examples:
      - ids:
        - a
        - b
        weakest_pair:
          a: a
          b: b
          distance: 0.14
          similarity: 0.99
        weakest_similarity: 0.99
    Groups:
      properties:
        drawn:
          type: integer
          title: Drawn
          description: The number of islands.
        real:
          type: integer
          title: Real
          description: How many are left once the gaps that the data lacks are closed.
        hidden:
          type: integer
          title: Hidden
          description: The number of groups that are clearly apart in the data, but have no island of their own.
        islands:
          items:
            $ref: '#/components/schemas/Island'
          type: array
          title: Islands
          description: Each island, the largest first.
        across_seeds:
          anyOf:
          - $ref: '#/components/schemas/AcrossSeeds'
          - type: 'null'
          description: Null without seed drift.
        sampled:
          type: boolean
          title: Sampled
          description: Whether the islands and groups were found on a sample of 5,000 vectors, and the other rows
            added.
      additionalProperties: false
      type: object
      required:
      - drawn
      - real
      - hidden
      - islands
      - sampled
      title: Groups
      description: Which of a layout's islands are real.
      examples:
      - drawn: 11
        hidden: 0
        islands:
        - belongs_with:
          - 9
          gap: 2.4
          group: 4
          hides: []
          island: 2
          labels:
            '7': 176
            '9': 4
          neighbors_inside: 0.93
          purity: 0.99
          size: 180
          status: cut
        real: 10
        sampled: false
    Info:
      properties:
        versions:
          additionalProperties:
            type: string
          type: object
          title: Versions
          description: The versions of truemap and of the libraries that compute.
        device:
          type: string
          title: Device
          description: 'Where meshes are encoded: `cpu` or `cuda`.'
        report_device:
          type: string
          title: Report Device
          description: 'Where large reports and checks run: `cpu`, or `cuda` with the card''s name.'
        threads:
          type: integer
          title: Threads
          description: Threads for each computation.
        memory_gb:
          type: number
          title: Memory Gb
          description: The most that one job may need.
        model:
          type: string
          enum:
          - facebook/dinov2-base
          - facebook/dinov2-small
          title: Model
          description: The encoder for new mesh sets that name none.
        mesh_suffixes:
          items:
            type: string
          type: array
          title: Mesh Suffixes
          description: The endings by which a file in a folder or an archive is taken for a mesh, readable or not.
        limits:
          $ref: '#/components/schemas/Limits'
          description: What it accepts.
      additionalProperties: false
      type: object
      required:
      - versions
      - device
      - report_device
      - threads
      - memory_gb
      - model
      - mesh_suffixes
      - limits
      title: Info
      description: This service.
      examples:
      - device: cpu
        limits:
          body_bytes: 4294967296
          dimensions: 65536
          rows: 2000000
        memory_gb: 24.0
        mesh_suffixes:
        - .off
        - .obj
        model: facebook/dinov2-base
        report_device: cpu
        threads: 2
        versions:
          truemap: 0.1.0
    Island:
      properties:
        group:
          type: integer
          title: Group
          description: The group's number. It is the same in every layout of a report, and 0 is the largest.
        size:
          type: integer
          title: Size
          description: Rows.
        labels:
          additionalProperties:
            type: integer
          type: object
          title: Labels
          description: Their three commonest labels, with the rows of each.
        island:
          type: integer
          title: Island
          description: The island's number. 0 is the largest.
        status:
          type: string
          enum:
          - apart
          - touching
          - cut
          - mixed
          title: Status
          description: '`apart`: it is a group of the data, or most of one. `touching`: it is a distinct part of
            a group.

            `cut`: the data has no gap where the plot has cut it off. `mixed`: it holds several groups.'
        belongs_with:
          items:
            type: integer
          type: array
          title: Belongs With
          description: The other islands of its group.
        hides:
          items:
            $ref: '#/components/schemas/Members'
          type: array
          title: Hides
          description: Other groups that lie mostly in this island, although the data has a wide gap between them.
        purity:
          type: number
          title: Purity
          description: The share of its vectors that are in its group.
        neighbors_inside:
          type: number
          title: Neighbors Inside
          description: The share of its vectors' ten true nearest that are in this island too.
        gap:
          anyOf:
          - type: number
          - type: 'null'
          title: Gap
          description: The evidence for the weakest gap around its group, where 1 is enough. Null if no group is
            near.
      additionalProperties: false
      type: object
      required:
      - group
      - size
      - labels
      - island
      - status
      - belongs_with
      - hides
      - purity
      - neighbors_inside
      - gap
      title: Island
      description: A patch of a plot with empty space around it. Its `group` is the one that has most of its rows.
      examples:
      - belongs_with:
        - 9
        gap: 2.4
        group: 4
        hides: []
        island: 2
        labels:
          '7': 176
          '9': 4
        neighbors_inside: 0.93
        purity: 0.99
        size: 180
        status: cut
    Job:
      properties:
        id:
          type: string
          title: Id
          description: The job's id.
        kind:
          type: string
          enum:
          - projection
          - report
          - meshes
          - check
          - comparison
          - calibration
          - placement
          title: Kind
          description: What it computes.
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
          description: The files or sets that it works on, such as `new.csv against catalog`.
        status:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
          title: Status
          description: Where it stands. A check that finds faults has still `succeeded`.
        verdict:
          anyOf:
          - type: string
            enum:
            - pass
            - fail
            - inconclusive
          - type: 'null'
          title: Verdict
          description: That of a check or a comparison that has succeeded.
        progress:
          $ref: '#/components/schemas/JobProgress'
          description: How far it has come.
        created_at:
          type: string
          format: date-time
          title: Created At
          description: When it was accepted.
        ended_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Ended At
          description: When it ended.
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it failed.
        result:
          anyOf:
          - $ref: '#/components/schemas/Report'
          - $ref: '#/components/schemas/Embedding'
          - $ref: '#/components/schemas/Check'
          - $ref: '#/components/schemas/Comparison'
          - $ref: '#/components/schemas/Calibration'
          - $ref: '#/components/schemas/PairCalibration'
          - $ref: '#/components/schemas/Placement'
          - type: 'null'
          title: Result
          description: Its answer, once it has succeeded. Lists of jobs leave it out.
      additionalProperties: false
      type: object
      required:
      - id
      - kind
      - status
      - progress
      - created_at
      title: Job
      description: A piece of work, which survives a restart of the service.
      examples:
      - created_at: '2027-01-02T10:00:00Z'
        id: 0194269c7d2a3f6b8e1c5a90d4b7e213
        kind: report
        progress:
          fraction: 0.4
          stage: tsne
        status: running
    JobPage:
      properties:
        jobs:
          items:
            $ref: '#/components/schemas/Job'
          type: array
          title: Jobs
          description: This page's jobs.
        next_cursor:
          anyOf:
          - type: string
          - type: 'null'
          title: Next Cursor
          description: The `cursor` for the next page, or null on the last.
      additionalProperties: false
      type: object
      required:
      - jobs
      - next_cursor
      title: JobPage
      description: Jobs, newest first.
      examples:
      - jobs:
        - created_at: '2027-01-02T10:00:00Z'
          id: 0194269c7d2a3f6b8e1c5a90d4b7e213
          kind: report
          progress:
            fraction: 0.4
            stage: tsne
          status: running
        next_cursor: 0194269c7d2a3f6b8e1c5a90d4b7e213
    JobProgress:
      properties:
        stage:
          type: string
          title: Stage
          description: What it is doing, or that no worker can take it.
        fraction:
          type: number
          title: Fraction
          description: The share done, from 0 to 1.
        code:
          anyOf:
          - type: string
            const: no_worker
          - type: 'null'
          title: Code
          description: Why the job does not move, for programs. `no_worker` means that no worker serves its queue.
      additionalProperties: false
      type: object
      required:
      - stage
      - fraction
      title: JobProgress
      description: How far a job has come.
      examples:
      - fraction: 0.4
        stage: tsne
    LabelShare:
      properties:
        label:
          type: string
          title: Label
          description: The label.
        before:
          type: number
          title: Before
          description: In the first set.
        after:
          type: number
          title: After
          description: In the other.
      additionalProperties: false
      type: object
      required:
      - label
      - before
      - after
      title: LabelShare
      description: The share of each set that has one label and lies in one region.
      examples:
      - after: 0.2
        before: 0.05
        label: card
    LayoutPair:
      properties:
        a:
          type: string
          title: A
          description: One layout.
        b:
          type: string
          title: B
          description: The other.
        shared_neighbors:
          anyOf:
          - type: number
          - type: 'null'
          title: Shared Neighbors
          description: The share of a point's ten drawn nearest that they have in common.
        spearman:
          anyOf:
          - type: number
          - type: 'null'
          title: Spearman
          description: The rank correlation of their distances.
      additionalProperties: false
      type: object
      required:
      - a
      - b
      - shared_neighbors
      - spearman
      title: LayoutPair
      description: How far two layouts of a sweep agree.
      examples:
      - a: tsne-perplexity-5
        b: tsne-perplexity-50
        shared_neighbors: 0.7
        spearman: 0.6
    Limits:
      properties:
        body_bytes:
          type: integer
          title: Body Bytes
          description: The size of a request body, and of the arrays in a vector file once unpacked.
          default: 4294967296
        json_bytes:
          type: integer
          title: Json Bytes
          description: The size of a JSON body.
          default: 536870912
        rows:
          type: integer
          title: Rows
          description: Rows in a set.
          default: 2000000
        dimensions:
          type: integer
          title: Dimensions
          description: Numbers in a vector.
          default: 65536
        text_length:
          type: integer
          title: Text Length
          description: Characters in an id or a label.
          default: 1024
        other_columns:
          type: integer
          title: Other Columns
          description: Columns that a set keeps beside its ids, labels and vectors.
          default: 256
        other_bytes:
          type: integer
          title: Other Bytes
          description: The size of those columns in one upload.
          default: 1073741824
        read_seconds:
          type: integer
          title: Read Seconds
          description: Time to read one file of vectors.
          default: 300
        files:
          type: integer
          title: Files
          description: Files in an upload, and entries in an archive.
          default: 100000
        archive_bytes:
          type: integer
          title: Archive Bytes
          description: The size of an archive once unpacked.
          default: 34359738368
        mesh_bytes:
          type: integer
          title: Mesh Bytes
          description: The size of one mesh file, with a glTF file's buffers, and of a 3MF file's models once unpacked.
          default: 1073741824
        faces:
          type: integer
          title: Faces
          description: Triangles in one mesh, after instancing.
          default: 20000000
        scene_items:
          type: integer
          title: Scene Items
          description: Nodes in one mesh's scene, after instancing; also JSON values in glTF, and XML tags in COLLADA.
          default: 5000000
        mesh_seconds:
          type: integer
          title: Mesh Seconds
          description: Time to read and render one mesh, or to compare two.
          default: 300
        queued_jobs:
          type: integer
          title: Queued Jobs
          description: Jobs waiting in each queue.
          default: 1000
        waiting_requests:
          type: integer
          title: Waiting Requests
          description: Requests waiting for a page, a picture or a point, and as many again for an export.
          default: 64
      additionalProperties: false
      type: object
      title: Limits
      description: What the service accepts. Input past a limit is refused with a message that names it.
      examples:
      - body_bytes: 4294967296
        dimensions: 65536
        rows: 2000000
    Matches:
      properties:
        n_pairs:
          type: integer
          title: N Pairs
          description: How many there are, exactly.
        pairs:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
          title: Pairs
          description: The first 1,000.
        all_pairs:
          type: string
          title: All Pairs
          description: Where the whole list is, as CSV. It ends after 5,000,000 pairs of distinct vectors.
        by_threshold:
          items:
            $ref: '#/components/schemas/PairCount'
          type: array
          title: By Threshold
          description: Pair counts over a range of thresholds, tightest first.
        just_inside:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
          title: Just Inside
          description: The matches nearest to the threshold.
        just_outside:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
          title: Just Outside
          description: The nearest pairs that do not match. In a large check, only those within `by_threshold`'s
            range.
      additionalProperties: false
      type: object
      required:
      - n_pairs
      - pairs
      - all_pairs
      - by_threshold
      - just_inside
      - just_outside
      title: Matches
      description: The pairs within the threshold, and what lies around it. For meshes, each matched row and its
        match.
      examples:
      - all_pairs: /v1/jobs/0194269c/pairs/duplicates.csv
        by_threshold:
        - min_similarity: 0.97
          n_pairs: 4
        just_inside:
        - a: a
          b: b
          distance: 0.14
          similarity: 0.99
        just_outside: []
        n_pairs: 1
        pairs:
        - a: a
          b: b
          distance: 0.14
          similarity: 0.99
    Members:
      properties:
        group:
          type: integer
          title: Group
          description: The group's number. It is the same in every layout of a report, and 0 is the largest.
        size:
          type: integer
          title: Size
          description: Rows.
        labels:
          additionalProperties:
            type: integer
          type: object
          title: Labels
          description: Their three commonest labels, with the rows of each.
      additionalProperties: false
      type: object
      required:
      - group
      - size
      - labels
      title: Members
      description: Some rows of one of the data's groups.
      examples:
      - group: 4
        labels:
          '7': 176
          '9': 4
        size: 180
    MeshFacts:
      properties:
        size:
          type: number
          title: Size
          description: Its diameter, in its file's own units.
        faces:
          type: integer
          title: Faces
          description: Its triangles.
        has_colors:
          type: boolean
          title: Has Colors
          description: Whether its file has colours, materials or textures.
      additionalProperties: false
      type: object
      required:
      - size
      - faces
      - has_colors
      title: MeshFacts
      description: One mesh of a pair.
      examples:
      - faces: 4096
        has_colors: false
        size: 120.5
    MethodInfo:
      properties:
        name:
          type: string
          title: Name
          description: Its name in a request.
        title:
          type: string
          title: Title
          description: Its name for a reader.
        sweepable:
          items:
            type: string
          type: array
          title: Sweepable
          description: The options that take a list of values.
      additionalProperties: false
      type: object
      required:
      - name
      - title
      - sweepable
      title: MethodInfo
      description: A projection method.
      examples:
      - name: tsne
        sweepable:
        - perplexity
        title: t-SNE
    ModelChange:
      properties:
        n:
          type: integer
          title: N
          description: The rows that both sets have.
        neighbors_kept:
          $ref: '#/components/schemas/Estimate'
          description: The share of a row's ten nearest that are the same in both.
        moved:
          items:
            $ref: '#/components/schemas/MovedRow'
          type: array
          title: Moved
          description: Up to 100 rows that moved most. Above 20,000 rows, they are from a sample.
        accuracy_change:
          anyOf:
          - $ref: '#/components/schemas/AccuracyChange'
          - type: 'null'
          description: Null without two classes of two rows.
        by_class:
          items:
            $ref: '#/components/schemas/ClassChange'
          type: array
          title: By Class
          description: The same for each class, the greatest loss first.
        worse:
          items:
            type: string
          type: array
          title: Worse
          description: The classes whose whole interval is below 0.
        better:
          items:
            type: string
          type: array
          title: Better
          description: The classes whose whole interval is above 0.
        matching_threshold:
          anyOf:
          - $ref: '#/components/schemas/Agreement'
          - type: 'null'
          description: The threshold in the other set that best finds the pairs that the request's finds in the
            first.
      additionalProperties: false
      type: object
      required:
      - n
      - neighbors_kept
      - moved
      title: ModelChange
      description: The same rows under two models.
      examples:
      - moved:
        - id: q17
          neighbors_kept: 0.0
          score: 0.9
        n: 3000
        neighbors_kept:
          interval:
          - 0.81
          - 0.98
          value: 0.93
    MovedRow:
      properties:
        id:
          type: string
          title: Id
          description: The row.
        neighbors_kept:
          type: number
          title: Neighbors Kept
          description: The share of its ten nearest that it keeps.
        score:
          type: number
          title: Score
          description: The median rank in the other set of its ten nearest in the first, over the number of rows.
      additionalProperties: false
      type: object
      required:
      - id
      - neighbors_kept
      - score
      title: MovedRow
      description: A row whose surroundings changed.
      examples:
      - id: q17
        neighbors_kept: 0.0
        score: 0.9
    Neighbor:
      properties:
        id:
          type: string
          title: Id
          description: The row.
        label:
          anyOf:
          - type: string
          - type: 'null'
          title: Label
          description: Its label.
        distance:
          type: number
          title: Distance
          description: Its distance in the original space.
        rank:
          type: integer
          title: Rank
          description: Its rank by that distance.
        drawn_rank:
          type: integer
          title: Drawn Rank
          description: Its rank by distance in the layout.
      additionalProperties: false
      type: object
      required:
      - id
      - label
      - distance
      - rank
      - drawn_rank
      title: Neighbor
      description: Another vector, by the first row that has it. The nearest has rank 1.
      examples:
      - distance: 0.17
        drawn_rank: 40
        id: b
        label: cup
        rank: 1
    Outlier:
      properties:
        id:
          type: string
          title: Id
          description: The row.
        score:
          type: number
          title: Score
          description: Its distance to the nearest ordinary rows, over that distance for a typical row.
      additionalProperties: false
      type: object
      required:
      - id
      - score
      title: Outlier
      description: A row that stands apart from all the others.
      examples:
      - id: q17
        score: 2.1
    Pair:
      properties:
        a:
          type: string
          title: A
          description: One id.
        b:
          type: string
          title: B
          description: The other id.
        similarity:
          anyOf:
          - type: number
          - type: 'null'
          title: Similarity
          description: Their cosine, or null if either vector is zero or the check used no vectors.
        distance:
          anyOf:
          - type: number
          - type: 'null'
          title: Distance
          description: Their distance, in the set's metric, or null if the check used no vectors.
      additionalProperties: false
      type: object
      required:
      - a
      - b
      - similarity
      - distance
      title: Pair
      description: Two rows. `a` is the earlier one, or in a leak the batch's.
      examples:
      - a: a
        b: b
        distance: 0.14
        similarity: 0.99
    PairCalibration:
      properties:
        recommended:
          anyOf:
          - type: number
          - type: 'null'
          title: Recommended
          description: 'The `min_similarity` that checks against this set now use when they give none. Null if every

            threshold does more harm than good, and then the set keeps the one that it had.'
        n_duplicates:
          type: integer
          title: N Duplicates
          description: Pairs labelled as duplicates.
        n_distinct:
          type: integer
          title: N Distinct
          description: Pairs labelled as not.
        thresholds:
          items:
            $ref: '#/components/schemas/PairCalibrationStep'
          type: array
          title: Thresholds
          description: Tightest first. The recommended one is among them.
      additionalProperties: false
      type: object
      required:
      - recommended
      - n_duplicates
      - n_distinct
      - thresholds
      title: PairCalibration
      description: The result of a calibration from labelled pairs.
      examples:
      - n_distinct: 60
        n_duplicates: 40
        recommended: 0.98
        thresholds:
        - min_similarity: 0.98
          precision:
            interval:
            - 0.81
            - 0.98
            value: 0.93
          recall:
            interval:
            - 0.81
            - 0.98
            value: 0.93
    PairCalibrationStep:
      properties:
        min_similarity:
          type: number
          title: Min Similarity
          description: The threshold.
        precision:
          $ref: '#/components/schemas/Estimate'
          description: The share of the pairs that match that are labelled as duplicates.
        recall:
          $ref: '#/components/schemas/Estimate'
          description: The share of the pairs labelled as duplicates that match.
      additionalProperties: false
      type: object
      required:
      - min_similarity
      - precision
      - recall
      title: PairCalibrationStep
      description: What one threshold would do to the labelled pairs.
      examples:
      - min_similarity: 0.98
        precision:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        recall:
          interval:
          - 0.81
          - 0.98
          value: 0.93
    PairCount:
      properties:
        min_similarity:
          anyOf:
          - type: number
            maximum: 1.0
            minimum: -1.0
          - type: 'null'
          title: Min Similarity
          description: At this cosine or above, whatever the set's metric.
        max_distance:
          anyOf:
          - type: number
            maximum: 1.0e+153
            minimum: 0.0
          - type: 'null'
          title: Max Distance
          description: At this distance or below, in the set's metric.
        n_pairs:
          type: integer
          title: N Pairs
          description: Pairs within it.
      additionalProperties: false
      type: object
      required:
      - n_pairs
      title: PairCount
      description: How many pairs another threshold would give.
      examples:
      - min_similarity: 0.97
        n_pairs: 4
    PairList:
      properties:
        n_pairs:
          type: integer
          title: N Pairs
          description: How many there are, exactly.
        pairs:
          items:
            $ref: '#/components/schemas/Pair'
          type: array
          title: Pairs
          description: The first 1,000.
        all_pairs:
          type: string
          title: All Pairs
          description: Where the whole list is, as CSV. It ends after 5,000,000 pairs of distinct vectors.
      additionalProperties: false
      type: object
      required:
      - n_pairs
      - pairs
      - all_pairs
      title: PairList
      description: Pairs, closest first.
      examples:
      - all_pairs: /v1/jobs/0194269c/pairs/duplicates.csv
        n_pairs: 1
        pairs:
        - a: a
          b: b
          distance: 0.14
          similarity: 0.99
    PairMatrix:
      properties:
        labels:
          items:
            type: string
          type: array
          title: Labels
          description: The classes with three or more distinct vectors, or the 100 largest of them.
        separability:
          items:
            items:
              type: number
            type: array
          type: array
          title: Separability
          description: A row and a column for each of `labels`.
      additionalProperties: false
      type: object
      required:
      - labels
      - separability
      title: PairMatrix
      description: 'The separability of each pair of classes: an AUC, which is 1 if they are apart and 0.5 if mixed.'
      examples:
      - labels:
        - bed
        - cup
        separability:
        - - 0.5
          - 0.98
        - - 0.98
          - 0.5
    PcaEntry:
      additionalProperties: false
      description: A PCA layout in a report.
      examples:
      - method: pca
        n_components: 2
      properties:
        method:
          const: pca
          default: pca
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The number of components.
          minimum: 1
          title: N Components
          type: integer
        name:
          anyOf:
          - maxLength: 128
            pattern: ^[^/\x00-\x1f]+$
            type: string
          - type: 'null'
          description: The layout's name in the result. The default is the method's, numbered where it repeats.
          title: Name
        seeds:
          anyOf:
          - maximum: 50
            minimum: 1
            type: integer
          - type: 'null'
          description: Runs for this layout's seed drift, in place of the report's `seeds`.
          title: Seeds
        drift_start:
          default: random
          description: 'How the other runs start: at random, or as the drawn one did with a jitter of their own.'
          enum:
          - random
          - jitter
          title: Drift Start
          type: string
      title: PcaEntry
      type: object
    PcaRequest:
      additionalProperties: false
      description: One PCA layout and its scores.
      examples:
      - ids:
        - a
        - b
        - c
        - d
        labels:
        - cup
        - cup
        - bed
        - bed
        method: pca
        vectors:
        - - 0.0
          - 0.1
          - 0.9
        - - 0.1
          - 0.0
          - 1.0
        - - 0.9
          - 0.2
          - 0.1
        - - 1.0
          - 0.1
          - 0.0
      properties:
        method:
          const: pca
          default: pca
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The number of components.
          minimum: 1
          title: N Components
          type: integer
        ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          description: One distinct id for each row, kept as text. Without them, ids count up from 0.
          title: Ids
        labels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: A class for each row, kept as text, or null.
          title: Labels
        metric:
          anyOf:
          - enum:
            - euclidean
            - cosine
            type: string
          - type: 'null'
          description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to `euclidean`.'
          title: Metric
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For vectors of meshes, how they were made.
        model:
          anyOf:
          - maxLength: 256
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Your name for the model that made the vectors. Vectors of different models are never compared.
          title: Model
        other_columns:
          anyOf:
          - additionalProperties:
              items: {}
              type: array
            type: object
          - type: 'null'
          description: 'More about each row, such as its text or its date: a list for each column.'
          title: Other Columns
        set:
          anyOf:
          - maxLength: 128
            pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
            type: string
          - type: 'null'
          description: The name of a stored set.
          title: Set
        vectors:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: Vectors for this job alone, in place of `set`.
          title: Vectors
        k:
          anyOf:
          - maximum: 5000
            minimum: 1
            type: integer
          - items:
              maximum: 5000
              minimum: 1
              type: integer
            maxItems: 100
            minItems: 1
            type: array
          - type: 'null'
          description: Neighbourhood sizes, each below n / 2. The default is 5, 10, 20, 50 and 100, as far as n
            allows.
          title: K
        pairs:
          default: 200000
          description: The correlations use all pairs if there are at most this many, and else this many seeded
            ones.
          maximum: 20000000
          minimum: 100
          title: Pairs
          type: integer
        exact:
          default: false
          description: Score every row's neighbours even above 20,000 rows, where a sample is the default.
          title: Exact
          type: boolean
        coordinates:
          default: true
          description: False leaves the coordinates out of the result.
          title: Coordinates
          type: boolean
        focus:
          description: Two or more labels whose separability to measure, in the original space and in each layout.
          items:
            type: string
          maxItems: 20
          title: Focus
          type: array
      title: PcaRequest
      type: object
    Picture:
      properties:
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: The rows.
        labels:
          items:
            anyOf:
            - type: string
            - type: 'null'
          type: array
          title: Labels
          description: Their labels.
        coordinates:
          items:
            items:
              type: number
            type: array
          type: array
          title: Coordinates
          description: Their places in a UMAP layout.
        marks:
          items:
            type: integer
          type: array
          title: Marks
          description: For each, its place among `shift.regions` or among `model_change.worse`, or -1.
      additionalProperties: false
      type: object
      required:
      - ids
      - labels
      - coordinates
      - marks
      title: Picture
      description: Some of one set's rows, drawn so that the two sets' pictures can be laid side by side.
      examples:
      - coordinates:
        - - 0.1
          - 2.3
        ids:
        - a
        labels:
        - cup
        marks:
        - 0
    Placement:
      properties:
        ids:
          items:
            type: string
          type: array
          title: Ids
          description: The vectors' ids.
        coordinates:
          items:
            items:
              type: number
            type: array
          type: array
          title: Coordinates
          description: Their places.
        fit:
          items:
            type: number
          type: array
          title: Fit
          description: 'From 0 to 1, how far to believe a place: `neighbor_recall`, over `novelty` if that is above
            1.'
        neighbor_recall:
          items:
            type: number
          type: array
          title: Neighbor Recall
          description: The share of its ten nearest known vectors that are among the ten drawn nearest to its place.
        novelty:
          items:
            type: number
          type: array
          title: Novelty
          description: Its mean distance to those ten, over the same distance that 95% of the known vectors stay
            within.
        nearest:
          items:
            type: string
          type: array
          title: Nearest
          description: The id of the nearest known row.
      additionalProperties: false
      type: object
      required:
      - ids
      - coordinates
      - fit
      - neighbor_recall
      - novelty
      - nearest
      title: Placement
      description: New vectors on a layout. Each list has an entry for each, in their order.
      examples:
      - coordinates:
        - - -0.6
          - 0.1
        fit:
        - 0.8
        ids:
        - new
        nearest:
        - a
        neighbor_recall:
        - 0.8
        novelty:
        - 0.4
    Point:
      properties:
        id:
          type: string
          title: Id
          description: The row.
        trustworthiness:
          type: number
          title: Trustworthiness
          description: 1 if its drawn neighbours are true ones.
        continuity:
          type: number
          title: Continuity
          description: 1 if its true neighbours are drawn beside it.
        drift:
          anyOf:
          - type: number
          - type: 'null'
          title: Drift
          description: How far it moves between seeds, in the layout's units. Null where drift was not measured.
        label:
          anyOf:
          - type: string
          - type: 'null'
          title: Label
          description: Its label.
        coordinates:
          items:
            type: number
          type: array
          title: Coordinates
          description: Where it is drawn.
        k:
          type: integer
          title: K
          description: The neighbourhood size.
        'true':
          items:
            $ref: '#/components/schemas/Neighbor'
          type: array
          title: 'True'
          description: Its k nearest in the original space.
        'false':
          items:
            $ref: '#/components/schemas/Neighbor'
          type: array
          title: 'False'
          description: Those of its k nearest in the layout that are not among them.
        missed:
          items:
            $ref: '#/components/schemas/Neighbor'
          type: array
          title: Missed
          description: Those of its k true nearest that are not among its k nearest in the layout.
      additionalProperties: false
      type: object
      required:
      - id
      - trustworthiness
      - continuity
      - drift
      - label
      - coordinates
      - k
      - 'true'
      - 'false'
      - missed
      title: Point
      description: One row and its neighbours.
      examples:
      - continuity: 0.72
        coordinates:
        - -0.6
        - 0.1
        drift: 4.1
        'false': []
        id: a
        k: 10
        label: cup
        missed:
        - distance: 0.17
          drawn_rank: 40
          id: b
          label: cup
          rank: 1
        'true':
        - distance: 0.17
          drawn_rank: 40
          id: b
          label: cup
          rank: 1
        trustworthiness: 0.61
    PointScore:
      properties:
        id:
          type: string
          title: Id
          description: The row.
        trustworthiness:
          type: number
          title: Trustworthiness
          description: 1 if its drawn neighbours are true ones.
        continuity:
          type: number
          title: Continuity
          description: 1 if its true neighbours are drawn beside it.
        drift:
          anyOf:
          - type: number
          - type: 'null'
          title: Drift
          description: How far it moves between seeds, in the layout's units. Null where drift was not measured.
      additionalProperties: false
      type: object
      required:
      - id
      - trustworthiness
      - continuity
      - drift
      title: PointScore
      description: How faithfully one row is drawn.
      examples:
      - continuity: 0.72
        drift: 4.1
        id: a
        trustworthiness: 0.61
    Problem:
      properties:
        type:
          type: string
          title: Type
          description: 'Always `about:blank`: the status says what kind of problem this is.'
          default: about:blank
        title:
          type: string
          title: Title
          description: The status's name.
        status:
          type: integer
          title: Status
          description: The HTTP status.
        detail:
          type: string
          title: Detail
          description: The cause and the way out.
      additionalProperties: false
      type: object
      required:
      - title
      - status
      - detail
      title: Problem
      description: An error, as RFC 9457 describes.
      examples:
      - detail: There is no set named 'chairs'.
        status: 404
        title: Not Found
        type: about:blank
    Projection:
      properties:
        name:
          type: string
          title: Name
          description: The layout's name.
        method:
          type: string
          enum:
          - pca
          - tsne
          - umap
          - sammon
          - supplied
          title: Method
          description: How it was made.
        params:
          additionalProperties: true
          type: object
          title: Params
          description: Every option, with the value that took effect.
        seconds:
          type: number
          title: Seconds
          description: Time to draw it, without scores. With several seeds, it is the mean of their runs.
        coordinates:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          title: Coordinates
          description: One row for each vector. Null if not asked for, above 50,000 rows, or for a scored set.
        scores:
          $ref: '#/components/schemas/Scores'
          description: How faithful it is.
        verdicts:
          additionalProperties:
            $ref: '#/components/schemas/UseVerdict'
          propertyNames:
            enum:
            - cluster_triage
            - reading_neighbors
            - comparing_distances
            - class_separation
          type: object
          title: Verdicts
          description: What it can be used for. `class_separation` needs two or more labels.
        worst:
          items:
            $ref: '#/components/schemas/PointScore'
          type: array
          title: Worst
          description: The ten scored vectors that have the fewest true neighbours drawn near them, the worst first.
        groups:
          anyOf:
          - $ref: '#/components/schemas/Groups'
          - type: 'null'
          description: Which of its islands are real. Null for a layout of more than three dimensions, or of one
            point.
        off_frame:
          items:
            type: string
          type: array
          title: Off Frame
          description: The ids of up to 100 rows that lie so far out that the figures and the page leave them outside.
        drift:
          anyOf:
          - $ref: '#/components/schemas/Drift'
          - type: 'null'
          description: How much it depends on the seed. Null for one seed, for PCA and for layouts made elsewhere.
        classes:
          anyOf:
          - $ref: '#/components/schemas/DrawnClasses'
          - type: 'null'
          description: How well the labels stand apart in it. Null without labels.
        explained_variance_ratio:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          title: Explained Variance Ratio
          description: 'PCA: each component''s share of the variance.'
        kl_divergence:
          anyOf:
          - type: number
          - type: 'null'
          title: Kl Divergence
          description: 't-SNE: the final loss.'
        stress:
          anyOf:
          - type: number
          - type: 'null'
          title: Stress
          description: 'Sammon: the final stress.'
        stress_by_iteration:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          title: Stress By Iteration
          description: 'Sammon: the stress at the start and after each iteration.'
        stopped:
          anyOf:
          - type: string
            enum:
            - converged
            - max_iter
          - type: 'null'
          title: Stopped
          description: 'Sammon: why it stopped.'
        notes:
          items:
            type: string
          type: array
          title: Notes
          description: Why a value is null, and what was adjusted.
      additionalProperties: false
      type: object
      required:
      - name
      - method
      - params
      - seconds
      - scores
      - verdicts
      - worst
      title: Projection
      description: One layout and its scores.
      examples:
      - coordinates:
        - - -0.6
          - 0.1
        - - -0.7
          - -0.1
        - - 0.6
          - 0.1
        - - 0.7
          - -0.1
        explained_variance_ratio:
        - 0.98
        - 0.01
        method: pca
        name: pca
        params:
          n_components: 2
          seed: 0
        scores:
          continuity:
            '10': 0.9
          continuity_interval:
            '10':
            - 0.89
            - 0.91
          exact: false
          mrre_false:
            '10': 0.9
          mrre_false_interval:
            '10':
            - 0.89
            - 0.91
          mrre_missing:
            '10': 0.9
          mrre_missing_interval:
            '10':
            - 0.89
            - 0.91
          neighbor_recall:
            '10': 0.9
          neighbor_recall_interval:
            '10':
            - 0.89
            - 0.91
          pairs: 200000
          pairs_exact: false
          pearson: 0.7
          pearson_interval:
          - 0.69
          - 0.71
          scale_normalized_stress: 0.7
          scale_normalized_stress_interval:
          - 0.69
          - 0.71
          spearman: 0.7
          spearman_interval:
          - 0.69
          - 0.71
          trustworthiness:
            '10': 0.9
          trustworthiness_interval:
            '10':
            - 0.89
            - 0.91
        seconds: 0.01
        verdicts:
          comparing_distances:
            answer: caveat
            evidence:
              pearson: 0.8
              spearman: 0.78
            reason: 'Trust only large differences in distance: drawn and true distances correlate at 0.78.'
        worst:
        - continuity: 0.72
          drift: 4.1
          id: a
          trustworthiness: 0.61
    Provenance:
      properties:
        data_sha256:
          type: string
          title: Data Sha256
          description: A hash of the distinct vectors, whatever their order.
        set:
          anyOf:
          - type: string
          - type: 'null'
          title: Set
          description: The set, or null for vectors sent along.
        revision:
          anyOf:
          - type: integer
          - type: 'null'
          title: Revision
          description: The set's revision when the job was accepted.
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For a mesh set, how its vectors were made.
        versions:
          additionalProperties:
            type: string
          type: object
          title: Versions
          description: The versions of truemap and of the libraries that compute.
        device:
          type: string
          title: Device
          description: 'Where it was computed: `cpu`, or `cuda` with the card''s name.'
          default: cpu
        threads:
          type: integer
          title: Threads
          description: The number of threads.
      additionalProperties: false
      type: object
      required:
      - data_sha256
      - set
      - revision
      - versions
      - threads
      title: Provenance
      description: What a result was computed from. The same provenance and request give the same result.
      examples:
      - data_sha256: 9f86d081...
        revision: 1
        set: chairs
        threads: 2
        versions:
          truemap: 0.1.0
    RareClass:
      properties:
        label:
          type: string
          title: Label
          description: The class.
        rows:
          type: integer
          title: Rows
          description: Its size.
        fate:
          type: string
          enum:
          - scattered
          - swallowed
          title: Fate
          description: '`scattered` if it is spread over more than half the layout''s radius.'
        among:
          type: string
          title: Among
          description: The class that most of its drawn neighbours have instead.
        original:
          type: number
          title: Original
          description: The same-class share of its rows' nearest, in the original space.
        drawn:
          type: number
          title: Drawn
          description: The same in the layout.
      additionalProperties: false
      type: object
      required:
      - label
      - rows
      - fate
      - among
      - original
      - drawn
      title: RareClass
      description: A class of under half the mean size, which holds together in the original space but not in a
        layout.
      examples:
      - among: chair
        drawn: 0.2
        fate: swallowed
        label: stool
        original: 0.9
        rows: 6
    Recipe:
      additionalProperties: false
      description: Everything that decides a mesh's vector. Vectors are comparable only within one recipe.
      examples:
      - model: facebook/dinov2-base
        pose: upright
        revision: f9e44c814b77203eaa57a6bdbbd535f21ede1415
        up_axis: z
        version: 1
      properties:
        model:
          description: The encoder, by its name on Hugging Face.
          enum:
          - facebook/dinov2-base
          - facebook/dinov2-small
          title: Model
          type: string
        revision:
          description: The commit of the encoder's weights.
          title: Revision
          type: string
        pose:
          description: '`canonical` turns each mesh to a pose that depends on its shape alone; `upright` keeps it
            as stored.'
          enum:
          - canonical
          - upright
          title: Pose
          type: string
        up_axis:
          anyOf:
          - enum:
            - x
            - y
            - z
            type: string
          - type: 'null'
          description: The axis that points up in the files. Null for `canonical`, which does not depend on it.
          title: Up Axis
        version:
          description: The version of the rendering.
          title: Version
          type: integer
        reference:
          default: false
          description: Whether the encoder is that of `transformers`, in float32. It is left out where false.
          title: Reference
          type: boolean
      required:
      - model
      - revision
      - pose
      - up_axis
      - version
      title: Recipe
      type: object
    Reduction:
      properties:
        threshold:
          $ref: '#/components/schemas/Threshold'
          description: The threshold in the copy.
        recall:
          $ref: '#/components/schemas/Estimate'
          description: The share of the true pairs that the copy finds.
        precision:
          $ref: '#/components/schemas/Estimate'
          description: The share of the copy's pairs that are true.
        dimensions:
          type: integer
          title: Dimensions
          description: The fewest principal components.
      additionalProperties: false
      type: object
      required:
      - threshold
      - recall
      - precision
      - dimensions
      title: Reduction
      description: The smallest PCA that meets the goal, and the threshold to use with it.
      examples:
      - dimensions: 48
        precision:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        recall:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        threshold:
          min_similarity: 0.98
    ReductionGoal:
      additionalProperties: false
      description: What a PCA-reduced copy of the vectors must keep of the duplicate pairs.
      examples:
      - precision: 0.95
        recall: 0.95
      properties:
        recall:
          default: 0.95
          description: The share of the true pairs that it must find.
          exclusiveMinimum: 0
          maximum: 1
          title: Recall
          type: number
        precision:
          default: 0.95
          description: The share of the pairs that it finds that must be true.
          exclusiveMinimum: 0
          maximum: 1
          title: Precision
          type: number
      title: ReductionGoal
      type: object
    Region:
      properties:
        change:
          type: string
          enum:
          - grew
          - shrank
          - new
          title: Change
          description: It is `new` if the first set has next to nothing there.
        before:
          type: number
          title: Before
          description: Its share of the first set.
        after:
          type: number
          title: After
          description: Its share of the other.
        p_value:
          type: number
          title: P Value
          description: The chance of so large a change in any region, if nothing had changed.
        labels:
          items:
            $ref: '#/components/schemas/LabelShare'
          type: array
          title: Labels
          description: The labels that account for most of the change, if both sets have labels.
        examples:
          items:
            type: string
          type: array
          title: Examples
          description: 'The ids of rows near its middle: of the first set if it shrank, and else of the other.'
      additionalProperties: false
      type: object
      required:
      - change
      - before
      - after
      - p_value
      - labels
      - examples
      title: Region
      description: A part of the space whose share of the rows changed by more than chance would.
      examples:
      - after: 0.34
        before: 0.14
        change: grew
        examples:
        - q17
        labels:
        - after: 0.2
          before: 0.05
          label: card
        p_value: 0.0005
    Report:
      properties:
        n:
          type: integer
          title: N
          description: Rows.
        n_distinct:
          type: integer
          title: N Distinct
          description: Distinct vectors. Each counts once in a score.
        dim:
          type: integer
          title: Dim
          description: Numbers in each vector.
        metric:
          type: string
          enum:
          - euclidean
          - cosine
          title: Metric
          description: How original distances were measured.
        ids:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Ids
          description: The rows' ids. Null above 50,000 rows.
        labels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: 'null'
            type: array
          - type: 'null'
          title: Labels
          description: The rows' labels. Null without labels, or above 50,000 rows.
        columns:
          anyOf:
          - $ref: '#/components/schemas/ColumnsRead'
          - type: 'null'
          description: For a file with columns, how it was read.
        other_columns:
          items:
            type: string
          type: array
          title: Other Columns
          description: The rows' other columns. Their values for the rows that `data` lists are in the job's `excerpts`.
        data:
          anyOf:
          - $ref: '#/components/schemas/Data'
          - type: 'null'
          description: What the vectors themselves are like. A projection has none.
        classes:
          anyOf:
          - $ref: '#/components/schemas/Classes'
          - type: 'null'
          description: How well the labels stand apart in the original space. Null without labels.
        projections:
          items:
            $ref: '#/components/schemas/Projection'
          type: array
          title: Projections
          description: The layouts, in the order asked for.
        best:
          additionalProperties:
            anyOf:
            - type: string
            - type: 'null'
          propertyNames:
            enum:
            - cluster_triage
            - reading_neighbors
            - comparing_distances
            - class_separation
          type: object
          title: Best
          description: The best layout for each use, or null if every verdict is `no`.
        baseline:
          anyOf:
          - $ref: '#/components/schemas/Scores'
          - type: 'null'
          description: The scores of a random linear projection to 2-D, which a layout should beat.
        sweeps:
          items:
            $ref: '#/components/schemas/Sweep'
          type: array
          title: Sweeps
          description: One for each entry that gave a list of values.
        figures:
          items:
            type: string
            enum:
            - layouts
            - scores
            - focus
            - drift
            - distances
            - stress
          type: array
          title: Figures
          description: The figures that can be drawn of this report.
        provenance:
          $ref: '#/components/schemas/Provenance'
          description: What all this was computed from.
        notes:
          items:
            type: string
          type: array
          title: Notes
          description: About the job as a whole, such as why it did not use the GPU.
      additionalProperties: false
      type: object
      required:
      - n
      - n_distinct
      - dim
      - metric
      - ids
      - labels
      - classes
      - projections
      - best
      - sweeps
      - figures
      - provenance
      title: Report
      description: Layouts and their scores, in the order of the set's rows.
      examples:
      - best:
          comparing_distances: pca
        classes:
          accuracy: 0.93
          neighbor_share: 0.88
          neighborhood_hit:
            '10': 0.84
          pairs:
            labels:
            - bed
            - cup
            separability:
            - - 0.5
              - 0.98
            - - 0.98
              - 0.5
        dim: 3
        figures:
        - layouts
        - scores
        - distances
        ids:
        - a
        - b
        - c
        - d
        labels:
        - cup
        - cup
        - bed
        - bed
        metric: euclidean
        n: 4
        n_distinct: 4
        projections:
        - coordinates:
          - - -0.6
            - 0.1
          - - -0.7
            - -0.1
          - - 0.6
            - 0.1
          - - 0.7
            - -0.1
          explained_variance_ratio:
          - 0.98
          - 0.01
          method: pca
          name: pca
          params:
            n_components: 2
            seed: 0
          scores:
            continuity:
              '10': 0.9
            continuity_interval:
              '10':
              - 0.89
              - 0.91
            exact: false
            mrre_false:
              '10': 0.9
            mrre_false_interval:
              '10':
              - 0.89
              - 0.91
            mrre_missing:
              '10': 0.9
            mrre_missing_interval:
              '10':
              - 0.89
              - 0.91
            neighbor_recall:
              '10': 0.9
            neighbor_recall_interval:
              '10':
              - 0.89
              - 0.91
            pairs: 200000
            pairs_exact: false
            pearson: 0.7
            pearson_interval:
            - 0.69
            - 0.71
            scale_normalized_stress: 0.7
            scale_normalized_stress_interval:
            - 0.69
            - 0.71
            spearman: 0.7
            spearman_interval:
            - 0.69
            - 0.71
            trustworthiness:
              '10': 0.9
            trustworthiness_interval:
              '10':
              - 0.89
              - 0.91
          seconds: 0.01
          verdicts:
            comparing_distances:
              answer: caveat
              evidence:
                pearson: 0.8
                spearman: 0.78
              reason: 'Trust only large differences in distance: drawn and true distances correlate at 0.78.'
          worst:
          - continuity: 0.72
            drift: 4.1
            id: a
            trustworthiness: 0.61
        provenance:
          data_sha256: 9f86d081...
          revision: 1
          set: chairs
          threads: 2
          versions:
            truemap: 0.1.0
        sweeps: []
    Review:
      properties:
        relation:
          anyOf:
          - type: string
            enum:
            - same
            - recolored
            - rescaled
            - mirrored
            - similar
            - lookalike
          - type: 'null'
          title: Relation
          description: '`same` is one surface in any pose, format or common unit. `recolored`, `rescaled` and `mirrored`
            differ

            from that in the one way. `similar` surfaces are close. Of a `lookalike`, only the vectors match.'
        deviation:
          anyOf:
          - type: number
          - type: 'null'
          title: Deviation
          description: The largest distance between the aligned surfaces, over the diameter.
        scale:
          anyOf:
          - type: number
          - type: 'null'
          title: Scale
          description: The size of the second mesh over that of the first, in their files' numbers.
        meshes:
          anyOf:
          - prefixItems:
            - $ref: '#/components/schemas/MeshFacts'
            - $ref: '#/components/schemas/MeshFacts'
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Meshes
          description: The first mesh and the second.
        a:
          type: string
          title: A
          description: The first mesh, which is the batch's.
        b:
          type: string
          title: B
          description: The second.
        in_catalogue:
          type: boolean
          title: In Catalogue
          description: Whether `b` is a row of the catalogue, and not of the batch.
      additionalProperties: false
      type: object
      required:
      - a
      - b
      - in_catalogue
      title: Review
      description: Two meshes that are related, but not in a way that counts as a match. Neither is dropped for
        it.
      examples:
      - a: left.stl
        b: right.stl
        deviation: 0.0012
        in_catalogue: false
        meshes:
        - faces: 4096
          has_colors: false
          size: 120.5
        - faces: 4096
          has_colors: false
          size: 120.5
        relation: mirrored
        scale: 1.0
    Rows:
      additionalProperties: false
      description: Rows of a set.
      examples:
      - ids:
        - a
        - b
        - c
        - d
        labels:
        - cup
        - cup
        - bed
        - bed
        vectors:
        - - 0.0
          - 0.1
          - 0.9
        - - 0.1
          - 0.0
          - 1.0
        - - 0.9
          - 0.2
          - 0.1
        - - 1.0
          - 0.1
          - 0.0
      properties:
        ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          description: One distinct id for each row, kept as text. Without them, ids count up from 0.
          title: Ids
        labels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: A class for each row, kept as text, or null.
          title: Labels
        metric:
          anyOf:
          - enum:
            - euclidean
            - cosine
            type: string
          - type: 'null'
          description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to `euclidean`.'
          title: Metric
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For vectors of meshes, how they were made.
        model:
          anyOf:
          - maxLength: 256
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Your name for the model that made the vectors. Vectors of different models are never compared.
          title: Model
        other_columns:
          anyOf:
          - additionalProperties:
              items: {}
              type: array
            type: object
          - type: 'null'
          description: 'More about each row, such as its text or its date: a list for each column.'
          title: Other Columns
        vectors:
          description: One list of finite numbers for each row, all of one length.
          items:
            items:
              type: number
            type: array
          title: Vectors
          type: array
      required:
      - vectors
      title: Rows
      type: object
    Rule:
      properties:
        value:
          anyOf:
          - type: number
          - type: 'null'
          title: Value
          description: Null where it is undefined.
        interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: The 95% interval, or null for a value that is exact.
        measure:
          anyOf:
          - type: string
            enum:
            - duplicate_rate
            - leak_rate
            - review_rate
            - failure_rate
            - trustworthiness
            - continuity
            - neighbor_recall
            - mrre_false
            - mrre_missing
            - spearman
            - pearson
            - scale_normalized_stress
            - seed_drift
            - duplicate_recall
            - duplicate_precision
          - type: string
            enum:
            - accuracy_change
            - neighbors_kept
            - p_value
            - effect_size
          title: Measure
          description: What was measured.
        min:
          anyOf:
          - type: number
          - type: 'null'
          title: Min
          description: The least allowed.
        max:
          anyOf:
          - type: number
          - type: 'null'
          title: Max
          description: The most allowed.
        verdict:
          type: string
          enum:
          - pass
          - fail
          - inconclusive
          title: Verdict
          description: '`inconclusive` if the value is undefined or its interval straddles a bound.'
        detail:
          type: string
          title: Detail
          description: The reason, in words.
      additionalProperties: false
      type: object
      required:
      - value
      - measure
      - verdict
      - detail
      title: Rule
      description: One rule and its outcome.
      examples:
      - detail: 2 of 100 rows are duplicates (0.02), and the rule allows at most 0.01.
        max: 0.01
        measure: duplicate_rate
        value: 0.02
        verdict: fail
    SammonEntry:
      additionalProperties: false
      description: A Sammon layout in a report.
      examples:
      - max_iter: 500
        method: sammon
      properties:
        method:
          const: sammon
          default: sammon
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The layout's dimension.
          maximum: 3
          minimum: 2
          title: N Components
          type: integer
        init:
          default: pca
          description: The start.
          enum:
          - pca
          - random
          title: Init
          type: string
        max_iter:
          default: 500
          description: The most iterations.
          maximum: 100000
          minimum: 1
          title: Max Iter
          type: integer
        tol:
          default: 5.0e-05
          description: Stop once an iteration lowers the stress by less than this share of it, on average over six.
          maximum: 1
          minimum: 0
          title: Tol
          type: number
        name:
          anyOf:
          - maxLength: 128
            pattern: ^[^/\x00-\x1f]+$
            type: string
          - type: 'null'
          description: The layout's name in the result. The default is the method's, numbered where it repeats.
          title: Name
        seeds:
          anyOf:
          - maximum: 50
            minimum: 1
            type: integer
          - type: 'null'
          description: Runs for this layout's seed drift, in place of the report's `seeds`.
          title: Seeds
        drift_start:
          default: random
          description: 'How the other runs start: at random, or as the drawn one did with a jitter of their own.'
          enum:
          - random
          - jitter
          title: Drift Start
          type: string
      title: SammonEntry
      type: object
    SammonRequest:
      additionalProperties: false
      description: One Sammon layout and its scores.
      examples:
      - ids:
        - a
        - b
        - c
        - d
        labels:
        - cup
        - cup
        - bed
        - bed
        method: sammon
        vectors:
        - - 0.0
          - 0.1
          - 0.9
        - - 0.1
          - 0.0
          - 1.0
        - - 0.9
          - 0.2
          - 0.1
        - - 1.0
          - 0.1
          - 0.0
      properties:
        method:
          const: sammon
          default: sammon
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The layout's dimension.
          maximum: 3
          minimum: 2
          title: N Components
          type: integer
        init:
          default: pca
          description: The start.
          enum:
          - pca
          - random
          title: Init
          type: string
        max_iter:
          default: 500
          description: The most iterations.
          maximum: 100000
          minimum: 1
          title: Max Iter
          type: integer
        tol:
          default: 5.0e-05
          description: Stop once an iteration lowers the stress by less than this share of it, on average over six.
          maximum: 1
          minimum: 0
          title: Tol
          type: number
        ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          description: One distinct id for each row, kept as text. Without them, ids count up from 0.
          title: Ids
        labels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: A class for each row, kept as text, or null.
          title: Labels
        metric:
          anyOf:
          - enum:
            - euclidean
            - cosine
            type: string
          - type: 'null'
          description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to `euclidean`.'
          title: Metric
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For vectors of meshes, how they were made.
        model:
          anyOf:
          - maxLength: 256
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Your name for the model that made the vectors. Vectors of different models are never compared.
          title: Model
        other_columns:
          anyOf:
          - additionalProperties:
              items: {}
              type: array
            type: object
          - type: 'null'
          description: 'More about each row, such as its text or its date: a list for each column.'
          title: Other Columns
        set:
          anyOf:
          - maxLength: 128
            pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
            type: string
          - type: 'null'
          description: The name of a stored set.
          title: Set
        vectors:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: Vectors for this job alone, in place of `set`.
          title: Vectors
        k:
          anyOf:
          - maximum: 5000
            minimum: 1
            type: integer
          - items:
              maximum: 5000
              minimum: 1
              type: integer
            maxItems: 100
            minItems: 1
            type: array
          - type: 'null'
          description: Neighbourhood sizes, each below n / 2. The default is 5, 10, 20, 50 and 100, as far as n
            allows.
          title: K
        pairs:
          default: 200000
          description: The correlations use all pairs if there are at most this many, and else this many seeded
            ones.
          maximum: 20000000
          minimum: 100
          title: Pairs
          type: integer
        exact:
          default: false
          description: Score every row's neighbours even above 20,000 rows, where a sample is the default.
          title: Exact
          type: boolean
        coordinates:
          default: true
          description: False leaves the coordinates out of the result.
          title: Coordinates
          type: boolean
        focus:
          description: Two or more labels whose separability to measure, in the original space and in each layout.
          items:
            type: string
          maxItems: 20
          title: Focus
          type: array
      title: SammonRequest
      type: object
    Scores:
      properties:
        exact:
          type: boolean
          title: Exact
          description: Whether the scores by k cover every row, and not a sample.
        pairs:
          type: integer
          title: Pairs
          description: The number of pairs behind the other scores.
        pairs_exact:
          type: boolean
          title: Pairs Exact
          description: Whether those are all the pairs, and not a sample.
        trustworthiness:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Trustworthiness
          description: 'By k: 1 if every drawn neighbour is a true one, about 0.5 at random.'
        trustworthiness_interval:
          anyOf:
          - additionalProperties:
              prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            type: object
          - type: 'null'
          title: Trustworthiness Interval
          description: By k, the 95% interval where rows were sampled.
        continuity:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Continuity
          description: 'By k: 1 if every true neighbour is drawn as one, about 0.5 at random.'
        continuity_interval:
          anyOf:
          - additionalProperties:
              prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            type: object
          - type: 'null'
          title: Continuity Interval
          description: By k, the 95% interval where rows were sampled.
        neighbor_recall:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Neighbor Recall
          description: 'By k: the share of the k true nearest that are among the k drawn nearest.'
        neighbor_recall_interval:
          anyOf:
          - additionalProperties:
              prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            type: object
          - type: 'null'
          title: Neighbor Recall Interval
          description: By k, the 95% interval where rows were sampled.
        mrre_false:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Mrre False
          description: 'By k: 1 less the mean relative rank error of the drawn neighbours.'
        mrre_false_interval:
          anyOf:
          - additionalProperties:
              prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            type: object
          - type: 'null'
          title: Mrre False Interval
          description: By k, the 95% interval where rows were sampled.
        mrre_missing:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Mrre Missing
          description: 'By k: 1 less the mean relative rank error of the true neighbours.'
        mrre_missing_interval:
          anyOf:
          - additionalProperties:
              prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            type: object
          - type: 'null'
          title: Mrre Missing Interval
          description: By k, the 95% interval where rows were sampled.
        spearman:
          anyOf:
          - type: number
          - type: 'null'
          title: Spearman
          description: The rank correlation of original and drawn distances.
        spearman_interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Spearman Interval
          description: The 95% interval where pairs were sampled.
        pearson:
          anyOf:
          - type: number
          - type: 'null'
          title: Pearson
          description: The linear correlation of original and drawn distances.
        pearson_interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Pearson Interval
          description: The 95% interval where pairs were sampled.
        scale_normalized_stress:
          anyOf:
          - type: number
          - type: 'null'
          title: Scale Normalized Stress
          description: The distances' RMS error at the layout's best scale, over their RMS. 0 is best.
        scale_normalized_stress_interval:
          anyOf:
          - prefixItems:
            - type: number
            - type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Scale Normalized Stress Interval
          description: The 95% interval where pairs were sampled.
      additionalProperties: false
      type: object
      required:
      - exact
      - pairs
      - pairs_exact
      - trustworthiness
      - trustworthiness_interval
      - continuity
      - continuity_interval
      - neighbor_recall
      - neighbor_recall_interval
      - mrre_false
      - mrre_false_interval
      - mrre_missing
      - mrre_missing_interval
      - spearman
      - spearman_interval
      - pearson
      - pearson_interval
      - scale_normalized_stress
      - scale_normalized_stress_interval
      title: Scores
      description: How faithful a layout is. A score that is undefined is null, and a note says why.
      examples:
      - continuity:
          '10': 0.9
        continuity_interval:
          '10':
          - 0.89
          - 0.91
        exact: false
        mrre_false:
          '10': 0.9
        mrre_false_interval:
          '10':
          - 0.89
          - 0.91
        mrre_missing:
          '10': 0.9
        mrre_missing_interval:
          '10':
          - 0.89
          - 0.91
        neighbor_recall:
          '10': 0.9
        neighbor_recall_interval:
          '10':
          - 0.89
          - 0.91
        pairs: 200000
        pairs_exact: false
        pearson: 0.7
        pearson_interval:
        - 0.69
        - 0.71
        scale_normalized_stress: 0.7
        scale_normalized_stress_interval:
        - 0.69
        - 0.71
        spearman: 0.7
        spearman_interval:
        - 0.69
        - 0.71
        trustworthiness:
          '10': 0.9
        trustworthiness_interval:
          '10':
          - 0.89
          - 0.91
    Separability:
      properties:
        neighbor_share:
          type: number
          title: Neighbor Share
          description: Among those classes' rows alone, the share of each row's five nearest that have its label.
        auc:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Auc
          description: 'Each class against the other focus classes: the cross-validated AUC of a logistic regression.'
      additionalProperties: false
      type: object
      required:
      - neighbor_share
      - auc
      title: Separability
      description: How well the `focus` classes stand apart from each other in one space.
      examples:
      - auc:
          chair: 0.99
          sofa: 0.97
        neighbor_share: 0.91
    SetChange:
      properties:
        name:
          type: string
          title: Name
          description: The set's name.
        n:
          type: integer
          title: N
          description: Rows.
        dim:
          type: integer
          title: Dim
          description: Numbers in each vector.
        metric:
          type: string
          enum:
          - euclidean
          - cosine
          title: Metric
          description: How distances are measured.
        revision:
          type: integer
          title: Revision
          description: Goes up by one with each write that changes the set.
        updated_at:
          type: string
          format: date-time
          title: Updated At
          description: When the set last changed.
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For a mesh set, how its vectors were made.
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: The model that made its vectors, if one was named.
        other_columns:
          items:
            type: string
          type: array
          title: Other Columns
          description: The names of the other columns that rows have been stored with.
        calibrated_similarity:
          anyOf:
          - type: number
          - type: 'null'
          title: Calibrated Similarity
          description: The threshold that its last calibration recommended.
        failed:
          items:
            $ref: '#/components/schemas/FailedMesh'
          type: array
          title: Failed
          description: Meshes that were sent but gave no row. Each stays until its id embeds, or the list is emptied.
        added:
          type: integer
          title: Added
          description: New rows.
          default: 0
        unchanged:
          type: integer
          title: Unchanged
          description: Rows that were already there with the same content.
          default: 0
        replaced:
          type: integer
          title: Replaced
          description: Rows that were overwritten.
          default: 0
        deleted:
          type: integer
          title: Deleted
          description: Rows that were removed.
          default: 0
        columns:
          anyOf:
          - $ref: '#/components/schemas/ColumnsRead'
          - type: 'null'
          description: For a file with columns, how it was read.
      additionalProperties: false
      type: object
      required:
      - name
      - n
      - dim
      - metric
      - revision
      - updated_at
      title: SetChange
      description: A set after a write, and what the write did.
      examples:
      - added: 2
        dim: 3
        metric: euclidean
        n: 6
        name: chairs
        revision: 2
        updated_at: '2027-01-02T10:00:00Z'
    SetEntry:
      additionalProperties: false
      description: Another stored set with the same ids, such as a reduced copy, to be scored as a layout.
      examples:
      - name: pca-64
        set: chairs-64
      properties:
        name:
          anyOf:
          - maxLength: 128
            pattern: ^[^/\x00-\x1f]+$
            type: string
          - type: 'null'
          description: The layout's name in the result. The default is the set's.
          title: Name
        set:
          description: The set. It is joined by id, and measured under the first set's metric.
          maxLength: 128
          pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
          title: Set
          type: string
      required:
      - set
      title: SetEntry
      type: object
    SetInfo:
      properties:
        name:
          type: string
          title: Name
          description: The set's name.
        n:
          type: integer
          title: N
          description: Rows.
        dim:
          type: integer
          title: Dim
          description: Numbers in each vector.
        metric:
          type: string
          enum:
          - euclidean
          - cosine
          title: Metric
          description: How distances are measured.
        revision:
          type: integer
          title: Revision
          description: Goes up by one with each write that changes the set.
        updated_at:
          type: string
          format: date-time
          title: Updated At
          description: When the set last changed.
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For a mesh set, how its vectors were made.
        model:
          anyOf:
          - type: string
          - type: 'null'
          title: Model
          description: The model that made its vectors, if one was named.
        other_columns:
          items:
            type: string
          type: array
          title: Other Columns
          description: The names of the other columns that rows have been stored with.
        calibrated_similarity:
          anyOf:
          - type: number
          - type: 'null'
          title: Calibrated Similarity
          description: The threshold that its last calibration recommended.
        failed:
          items:
            $ref: '#/components/schemas/FailedMesh'
          type: array
          title: Failed
          description: Meshes that were sent but gave no row. Each stays until its id embeds, or the list is emptied.
      additionalProperties: false
      type: object
      required:
      - name
      - n
      - dim
      - metric
      - revision
      - updated_at
      title: SetInfo
      description: A stored set.
      examples:
      - dim: 3
        metric: euclidean
        n: 4
        name: chairs
        revision: 1
        updated_at: '2027-01-02T10:00:00Z'
    SetPage:
      properties:
        sets:
          items:
            $ref: '#/components/schemas/SetInfo'
          type: array
          title: Sets
          description: This page's sets.
        next_cursor:
          anyOf:
          - type: string
          - type: 'null'
          title: Next Cursor
          description: The `cursor` for the next page, or null on the last.
      additionalProperties: false
      type: object
      required:
      - sets
      - next_cursor
      title: SetPage
      description: Sets, by name.
      examples:
      - next_cursor: chairs
        sets:
        - dim: 3
          metric: euclidean
          n: 4
          name: chairs
          revision: 1
          updated_at: '2027-01-02T10:00:00Z'
    Shift:
      properties:
        p_value:
          type: number
          title: P Value
          description: The chance of so large a difference, if the rows had been dealt to the two sets at random.
        effect_size:
          $ref: '#/components/schemas/Estimate'
          description: 'How well a row''s place tells its set: 0 if not at all, and 1 if always. It is 2 * AUC -
            1.'
        regions:
          items:
            $ref: '#/components/schemas/Region'
          type: array
          title: Regions
          description: Where the shares changed, the greatest change first.
        sampled:
          type: boolean
          title: Sampled
          description: Whether a set had over 2,500 rows, so that this rests on a sample.
      additionalProperties: false
      type: object
      required:
      - p_value
      - effect_size
      - regions
      - sampled
      title: Shift
      description: Whether different rows under one model come from one distribution.
      examples:
      - effect_size:
          interval:
          - 0.81
          - 0.98
          value: 0.93
        p_value: 0.0005
        regions:
        - after: 0.34
          before: 0.14
          change: grew
          examples:
          - q17
          labels:
          - after: 0.2
            before: 0.05
            label: card
          p_value: 0.0005
        sampled: false
    Side:
      properties:
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
          description: The stored set, or null for vectors sent along.
        n:
          type: integer
          title: N
          description: Rows.
        dim:
          type: integer
          title: Dim
          description: Numbers in each vector.
        warnings:
          items:
            $ref: '#/components/schemas/DataWarning'
          type: array
          title: Warnings
          description: What about its vectors will mislead.
      additionalProperties: false
      type: object
      required:
      - name
      - n
      - dim
      - warnings
      title: Side
      description: One of the two sets.
      examples:
      - dim: 384
        n: 3000
        name: old-model
        warnings: []
    Spread:
      properties:
        low:
          type: number
          title: Low
          description: The 5th percentile.
        median:
          type: number
          title: Median
          description: The middle value.
        high:
          type: number
          title: High
          description: The 95th percentile.
      additionalProperties: false
      type: object
      required:
      - low
      - median
      - high
      title: Spread
      description: The range of a measure, without its extremes.
      examples:
      - high: 0.55
        low: 0.02
        median: 0.25
    SuspectLabel:
      properties:
        id:
          type: string
          title: Id
          description: The row.
        label:
          type: string
          title: Label
          description: The label that it has.
        suggested:
          type: string
          title: Suggested
          description: The label that its neighbours have.
        score:
          type: number
          title: Score
          description: The share of its neighbours' votes that go to `suggested`, less the share for `label`.
      additionalProperties: false
      type: object
      required:
      - id
      - label
      - suggested
      - score
      title: SuspectLabel
      description: A row whose label is probably wrong.
      examples:
      - id: q17
        label: cup
        score: 0.86
        suggested: bowl
    Sweep:
      properties:
        name:
          type: string
          title: Name
          description: The entry's name.
        layouts:
          items:
            type: string
          type: array
          title: Layouts
          description: Their names in `projections`.
        best:
          additionalProperties:
            anyOf:
            - type: string
            - type: 'null'
          propertyNames:
            enum:
            - cluster_triage
            - reading_neighbors
            - comparing_distances
            - class_separation
          type: object
          title: Best
          description: The best of them for each use, or null if every verdict is `no`.
        agreement:
          items:
            $ref: '#/components/schemas/LayoutPair'
          type: array
          title: Agreement
          description: Each pair of them.
      additionalProperties: false
      type: object
      required:
      - name
      - layouts
      - best
      - agreement
      title: Sweep
      description: The layouts that came of an entry with a list of values.
      examples:
      - agreement:
        - a: tsne-perplexity-5
          b: tsne-perplexity-50
          shared_neighbors: 0.7
          spearman: 0.6
        best:
          reading_neighbors: tsne-perplexity-5
        layouts:
        - tsne-perplexity-5
        - tsne-perplexity-50
        name: tsne
    Threshold:
      additionalProperties: false
      description: When two vectors are duplicates. Give one of the two.
      examples:
      - min_similarity: 0.98
      properties:
        min_similarity:
          anyOf:
          - maximum: 1
            minimum: -1
            type: number
          - type: 'null'
          description: At this cosine or above, whatever the set's metric.
          title: Min Similarity
        max_distance:
          anyOf:
          - maximum: 1.0e+153
            minimum: 0
            type: number
          - type: 'null'
          description: At this distance or below, in the set's metric.
          title: Max Distance
      title: Threshold
      type: object
    TsneEntry:
      additionalProperties: false
      description: A t-SNE layout in a report.
      examples:
      - method: tsne
        perplexity: 30
        seed: 0
      properties:
        method:
          const: tsne
          default: tsne
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The layout's dimension.
          maximum: 3
          minimum: 2
          title: N Components
          type: integer
        perplexity:
          anyOf:
          - maximum: 1000
            minimum: 1
            type: number
          - items:
              maximum: 1000
              minimum: 1
              type: number
            maxItems: 20
            minItems: 1
            type: array
          - type: 'null'
          description: The effective number of neighbours. The default is 30, or (n - 1) / 3 if that is less. A
            list draws each value.
          title: Perplexity
        init:
          default: pca
          description: The start.
          enum:
          - pca
          - random
          title: Init
          type: string
        max_iter:
          anyOf:
          - maximum: 100000
            minimum: 250
            type: integer
          - type: 'null'
          description: Iterations. The default is 500, or 750 above 200,000 rows, or 1,000 with `reference`.
          title: Max Iter
        early_exaggeration:
          default: 12.0
          description: How much stronger attraction is at first.
          maximum: 1000
          minimum: 1
          title: Early Exaggeration
          type: number
        learning_rate:
          anyOf:
          - exclusiveMinimum: 0
            maximum: 1000000.0
            type: number
          - const: auto
            type: string
          default: auto
          description: The step size, on scikit-learn's scale. `auto` grows with the number of rows.
          title: Learning Rate
        reference:
          default: false
          description: Run scikit-learn's t-SNE instead of the fast one.
          title: Reference
          type: boolean
        name:
          anyOf:
          - maxLength: 128
            pattern: ^[^/\x00-\x1f]+$
            type: string
          - type: 'null'
          description: The layout's name in the result. The default is the method's, numbered where it repeats.
          title: Name
        seeds:
          anyOf:
          - maximum: 50
            minimum: 1
            type: integer
          - type: 'null'
          description: Runs for this layout's seed drift, in place of the report's `seeds`.
          title: Seeds
        drift_start:
          default: random
          description: 'How the other runs start: at random, or as the drawn one did with a jitter of their own.'
          enum:
          - random
          - jitter
          title: Drift Start
          type: string
      title: TsneEntry
      type: object
    TsneRequest:
      additionalProperties: false
      description: One t-SNE layout and its scores.
      examples:
      - ids:
        - a
        - b
        - c
        - d
        labels:
        - cup
        - cup
        - bed
        - bed
        method: tsne
        vectors:
        - - 0.0
          - 0.1
          - 0.9
        - - 0.1
          - 0.0
          - 1.0
        - - 0.9
          - 0.2
          - 0.1
        - - 1.0
          - 0.1
          - 0.0
      properties:
        method:
          const: tsne
          default: tsne
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The layout's dimension.
          maximum: 3
          minimum: 2
          title: N Components
          type: integer
        perplexity:
          anyOf:
          - maximum: 1000
            minimum: 1
            type: number
          - items:
              maximum: 1000
              minimum: 1
              type: number
            maxItems: 20
            minItems: 1
            type: array
          - type: 'null'
          description: The effective number of neighbours. The default is 30, or (n - 1) / 3 if that is less. A
            list draws each value.
          title: Perplexity
        init:
          default: pca
          description: The start.
          enum:
          - pca
          - random
          title: Init
          type: string
        max_iter:
          anyOf:
          - maximum: 100000
            minimum: 250
            type: integer
          - type: 'null'
          description: Iterations. The default is 500, or 750 above 200,000 rows, or 1,000 with `reference`.
          title: Max Iter
        early_exaggeration:
          default: 12.0
          description: How much stronger attraction is at first.
          maximum: 1000
          minimum: 1
          title: Early Exaggeration
          type: number
        learning_rate:
          anyOf:
          - exclusiveMinimum: 0
            maximum: 1000000.0
            type: number
          - const: auto
            type: string
          default: auto
          description: The step size, on scikit-learn's scale. `auto` grows with the number of rows.
          title: Learning Rate
        reference:
          default: false
          description: Run scikit-learn's t-SNE instead of the fast one.
          title: Reference
          type: boolean
        ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          description: One distinct id for each row, kept as text. Without them, ids count up from 0.
          title: Ids
        labels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: A class for each row, kept as text, or null.
          title: Labels
        metric:
          anyOf:
          - enum:
            - euclidean
            - cosine
            type: string
          - type: 'null'
          description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to `euclidean`.'
          title: Metric
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For vectors of meshes, how they were made.
        model:
          anyOf:
          - maxLength: 256
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Your name for the model that made the vectors. Vectors of different models are never compared.
          title: Model
        other_columns:
          anyOf:
          - additionalProperties:
              items: {}
              type: array
            type: object
          - type: 'null'
          description: 'More about each row, such as its text or its date: a list for each column.'
          title: Other Columns
        set:
          anyOf:
          - maxLength: 128
            pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
            type: string
          - type: 'null'
          description: The name of a stored set.
          title: Set
        vectors:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: Vectors for this job alone, in place of `set`.
          title: Vectors
        k:
          anyOf:
          - maximum: 5000
            minimum: 1
            type: integer
          - items:
              maximum: 5000
              minimum: 1
              type: integer
            maxItems: 100
            minItems: 1
            type: array
          - type: 'null'
          description: Neighbourhood sizes, each below n / 2. The default is 5, 10, 20, 50 and 100, as far as n
            allows.
          title: K
        pairs:
          default: 200000
          description: The correlations use all pairs if there are at most this many, and else this many seeded
            ones.
          maximum: 20000000
          minimum: 100
          title: Pairs
          type: integer
        exact:
          default: false
          description: Score every row's neighbours even above 20,000 rows, where a sample is the default.
          title: Exact
          type: boolean
        coordinates:
          default: true
          description: False leaves the coordinates out of the result.
          title: Coordinates
          type: boolean
        focus:
          description: Two or more labels whose separability to measure, in the original space and in each layout.
          items:
            type: string
          maxItems: 20
          title: Focus
          type: array
      title: TsneRequest
      type: object
    UmapEntry:
      additionalProperties: false
      description: A UMAP layout in a report.
      examples:
      - method: umap
        min_dist: 0.1
        n_neighbors: 15
        seed: 42
      properties:
        method:
          const: umap
          default: umap
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The layout's dimension.
          maximum: 3
          minimum: 2
          title: N Components
          type: integer
        n_neighbors:
          anyOf:
          - maximum: 1000
            minimum: 2
            type: integer
          - items:
              maximum: 1000
              minimum: 2
              type: integer
            maxItems: 20
            minItems: 1
            type: array
          - type: 'null'
          description: The size of a neighbourhood, counting the point itself. The default is 15, or n - 1 if that
            is less. A list draws each value.
          title: N Neighbors
        min_dist:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - items:
              maximum: 1
              minimum: 0
              type: number
            maxItems: 20
            minItems: 1
            type: array
          default: 0.1
          description: How tightly points may pack. A list draws each value.
          title: Min Dist
        init:
          anyOf:
          - enum:
            - recursive
            - spectral
            - pca
            - random
            type: string
          - type: 'null'
          description: 'The start: by default `pca`, or `spectral` with `reference`. `recursive` runs umap-learn
            0.6.'
          title: Init
        n_epochs:
          anyOf:
          - maximum: 100000
            minimum: 11
            type: integer
          - type: 'null'
          description: Passes over the graph. The default is 300, or 200 above 20,000 rows. `reference` has its
            own.
          title: N Epochs
        reference:
          default: false
          description: Run umap-learn's 0.5 layout, on its own neighbour graph, instead of the fast one.
          title: Reference
          type: boolean
        name:
          anyOf:
          - maxLength: 128
            pattern: ^[^/\x00-\x1f]+$
            type: string
          - type: 'null'
          description: The layout's name in the result. The default is the method's, numbered where it repeats.
          title: Name
        seeds:
          anyOf:
          - maximum: 50
            minimum: 1
            type: integer
          - type: 'null'
          description: Runs for this layout's seed drift, in place of the report's `seeds`.
          title: Seeds
        drift_start:
          default: random
          description: 'How the other runs start: at random, or as the drawn one did with a jitter of their own.'
          enum:
          - random
          - jitter
          title: Drift Start
          type: string
      title: UmapEntry
      type: object
    UmapRequest:
      additionalProperties: false
      description: One UMAP layout and its scores.
      examples:
      - ids:
        - a
        - b
        - c
        - d
        labels:
        - cup
        - cup
        - bed
        - bed
        method: umap
        vectors:
        - - 0.0
          - 0.1
          - 0.9
        - - 0.1
          - 0.0
          - 1.0
        - - 0.9
          - 0.2
          - 0.1
        - - 1.0
          - 0.1
          - 0.0
      properties:
        method:
          const: umap
          default: umap
          description: The method.
          title: Method
          type: string
        seed:
          default: 0
          description: Seeds every random choice.
          exclusiveMaximum: 2147483648
          minimum: 0
          title: Seed
          type: integer
        n_components:
          default: 2
          description: The layout's dimension.
          maximum: 3
          minimum: 2
          title: N Components
          type: integer
        n_neighbors:
          anyOf:
          - maximum: 1000
            minimum: 2
            type: integer
          - items:
              maximum: 1000
              minimum: 2
              type: integer
            maxItems: 20
            minItems: 1
            type: array
          - type: 'null'
          description: The size of a neighbourhood, counting the point itself. The default is 15, or n - 1 if that
            is less. A list draws each value.
          title: N Neighbors
        min_dist:
          anyOf:
          - maximum: 1
            minimum: 0
            type: number
          - items:
              maximum: 1
              minimum: 0
              type: number
            maxItems: 20
            minItems: 1
            type: array
          default: 0.1
          description: How tightly points may pack. A list draws each value.
          title: Min Dist
        init:
          anyOf:
          - enum:
            - recursive
            - spectral
            - pca
            - random
            type: string
          - type: 'null'
          description: 'The start: by default `pca`, or `spectral` with `reference`. `recursive` runs umap-learn
            0.6.'
          title: Init
        n_epochs:
          anyOf:
          - maximum: 100000
            minimum: 11
            type: integer
          - type: 'null'
          description: Passes over the graph. The default is 300, or 200 above 20,000 rows. `reference` has its
            own.
          title: N Epochs
        reference:
          default: false
          description: Run umap-learn's 0.5 layout, on its own neighbour graph, instead of the fast one.
          title: Reference
          type: boolean
        ids:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
            type: array
          - type: 'null'
          description: One distinct id for each row, kept as text. Without them, ids count up from 0.
          title: Ids
        labels:
          anyOf:
          - items:
              anyOf:
              - type: string
              - type: integer
              - type: 'null'
            type: array
          - type: 'null'
          description: A class for each row, kept as text, or null.
          title: Labels
        metric:
          anyOf:
          - enum:
            - euclidean
            - cosine
            type: string
          - type: 'null'
          description: '`cosine` is Euclidean distance between L2-normalised rows. A new set defaults to `euclidean`.'
          title: Metric
        recipe:
          anyOf:
          - $ref: '#/components/schemas/Recipe'
          - type: 'null'
          description: For vectors of meshes, how they were made.
        model:
          anyOf:
          - maxLength: 256
            minLength: 1
            pattern: ^[^\x00-\x1f]*$
            type: string
          - type: 'null'
          description: Your name for the model that made the vectors. Vectors of different models are never compared.
          title: Model
        other_columns:
          anyOf:
          - additionalProperties:
              items: {}
              type: array
            type: object
          - type: 'null'
          description: 'More about each row, such as its text or its date: a list for each column.'
          title: Other Columns
        set:
          anyOf:
          - maxLength: 128
            pattern: ^[^\x00-/:-@\[-^`{-\x7f][^\x00-\x1f!-,/:-@\[-^`{-\x7f]*$
            type: string
          - type: 'null'
          description: The name of a stored set.
          title: Set
        vectors:
          anyOf:
          - items:
              items:
                type: number
              type: array
            type: array
          - type: 'null'
          description: Vectors for this job alone, in place of `set`.
          title: Vectors
        k:
          anyOf:
          - maximum: 5000
            minimum: 1
            type: integer
          - items:
              maximum: 5000
              minimum: 1
              type: integer
            maxItems: 100
            minItems: 1
            type: array
          - type: 'null'
          description: Neighbourhood sizes, each below n / 2. The default is 5, 10, 20, 50 and 100, as far as n
            allows.
          title: K
        pairs:
          default: 200000
          description: The correlations use all pairs if there are at most this many, and else this many seeded
            ones.
          maximum: 20000000
          minimum: 100
          title: Pairs
          type: integer
        exact:
          default: false
          description: Score every row's neighbours even above 20,000 rows, where a sample is the default.
          title: Exact
          type: boolean
        coordinates:
          default: true
          description: False leaves the coordinates out of the result.
          title: Coordinates
          type: boolean
        focus:
          description: Two or more labels whose separability to measure, in the original space and in each layout.
          items:
            type: string
          maxItems: 20
          title: Focus
          type: array
      title: UmapRequest
      type: object
    UseVerdict:
      properties:
        answer:
          type: string
          enum:
          - 'yes'
          - caveat
          - 'no'
          title: Answer
          description: The answer.
        evidence:
          additionalProperties:
            anyOf:
            - type: number
            - type: 'null'
          type: object
          title: Evidence
          description: The measures behind it. If the bars decide, one that is undefined makes the answer `no`.
        reason:
          type: string
          title: Reason
          description: The same in plain words.
      additionalProperties: false
      type: object
      required:
      - answer
      - evidence
      - reason
      title: UseVerdict
      description: Whether a layout is fit for one use.
      examples:
      - answer: caveat
        evidence:
          pearson: 0.8
          spearman: 0.78
        reason: 'Trust only large differences in distance: drawn and true distances correlate at 0.78.'
    truemap__contract__diagnoses__Health:
      properties:
        effective_rank:
          type: number
          title: Effective Rank
          description: How many directions of equal variance would spread the vectors as evenly (the participation
            ratio).
        random_similarity:
          anyOf:
          - $ref: '#/components/schemas/Spread'
          - type: 'null'
          description: The cosine of random pairs. Null with fewer than two vectors that are distinct and not zero.
        neighbor_similarity:
          anyOf:
          - $ref: '#/components/schemas/Spread'
          - type: 'null'
          description: The cosine of a vector and its nearest other.
        norms:
          $ref: '#/components/schemas/Spread'
          description: The vectors' lengths.
        hubness:
          anyOf:
          - type: number
          - type: 'null'
          title: Hubness
          description: The skewness of how often a vector is among others' ten nearest. Above 3, a few are near
            to many.
        warnings:
          items:
            $ref: '#/components/schemas/DataWarning'
          type: array
          title: Warnings
          description: What will mislead.
      additionalProperties: false
      type: object
      required:
      - effective_rank
      - random_similarity
      - neighbor_similarity
      - norms
      - hubness
      - warnings
      title: Health
      description: The shape of the vectors as a whole, from up to 500 distinct ones.
      examples:
      - effective_rank: 31.5
        hubness: 0.8
        neighbor_similarity:
          high: 0.55
          low: 0.02
          median: 0.25
        norms:
          high: 0.55
          low: 0.02
          median: 0.25
        random_similarity:
          high: 0.55
          low: 0.02
          median: 0.25
        warnings: []
    truemap__contract__service__Health:
      properties:
        status:
          type: string
          const: ok
          title: Status
          description: Always `ok`; anything else is an error response.
          default: ok
      additionalProperties: false
      type: object
      title: Health
      description: A probe's answer.
      examples:
      - status: ok
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: Needed if `TRUEMAP_API_KEYS` is set.
security:
- key: []
- {}
