"""Updates a pgvector store with LangChain's index(). Arguments: CRAWL DATABASE_URL EMBEDDING_URL TOKENIZER_JSON."""

import gzip
import json
import sys

from langchain_classic.indexes import SQLRecordManager
from langchain_core.documents import Document
from langchain_core.indexing import index
from langchain_openai import OpenAIEmbeddings
from langchain_postgres import PGVector
from langchain_text_splitters import Language, RecursiveCharacterTextSplitter
from tokenizers import Tokenizer

# The model's 256 tokens, less [CLS] and [SEP]. The overlap is a tenth, as in sync.
CHUNK_TOKENS = 254
OVERLAP_TOKENS = 25

crawl_path, database_url, embedding_url, tokenizer_path = sys.argv[1:]
database_url = database_url.replace("postgres://", "postgresql+psycopg://")
with open(tokenizer_path) as file:
    tokenizer = Tokenizer.from_str(json.dumps(json.load(file) | {"truncation": None, "padding": None})).compile()

splitter = RecursiveCharacterTextSplitter.from_language(
    Language.MARKDOWN,
    chunk_size=CHUNK_TOKENS,
    chunk_overlap=OVERLAP_TOKENS,
    length_function=lambda text: len(tokenizer.encode(text, add_special_tokens=False).ids),
)
with gzip.open(crawl_path, "rt") as file:
    pages = [
        Document(row["markdown"], metadata={"source": row["url"], "title": row["metadata"]["title"]})
        for row in map(json.loads, file)
        if row["crawl"]["httpStatusCode"] == 200
    ]

embeddings = OpenAIEmbeddings(base_url=embedding_url, api_key="unused", model="local", check_embedding_ctx_length=False)
record_manager = SQLRecordManager("chunks", db_url=database_url)
record_manager.create_schema()
store = PGVector(embeddings, connection=database_url, collection_name="chunks")
index(splitter.split_documents(pages), record_manager, store, cleanup="full", source_id_key="source", key_encoder="sha256")
